export const presets = [
  { id: "* * * * *", label: "Every minute" },
  { id: "*/5 * * * *", label: "Every 5 minutes" },
  { id: "*/15 * * * *", label: "Every 15 minutes" },
  { id: "0 * * * *", label: "Every hour" },
  { id: "0 0 * * *", label: "Every day at midnight" },
  { id: "0 9 * * *", label: "Every day at 09:00" },
  { id: "0 9 * * MON-FRI", label: "Weekdays at 09:00" },
  { id: "0 9 * * MON", label: "Mondays at 09:00" },
  { id: "0 9 1 * *", label: "The 1st of the month at 09:00" },
  { id: "0 9 L * *", label: "The last of the month at 09:00" },
];

export const presetOf = (expression = "") => presets.find(({ id }) => id === expression);

const clock = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
  timeZone: "UTC",
});

/** A time as the clocks of its own zone show it. The server's rules for that zone count, not the browser's. */
export function wallClock(time: string): { shown: string; offset: string } {
  return {
    shown: clock.format(new Date(`${time.slice(0, 19)}Z`)),
    offset: `UTC${time.slice(19).replace("Z", "")}`,
  };
}
