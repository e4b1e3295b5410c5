import { Activity, CalendarClock, type LucideIcon, Webhook } from "lucide-react";
import type { Summary } from "@/api/schema";
import { href, runsHref } from "@/core/route";

export interface Entry {
  title: string;
  icon: LucideIcon;
  act(): void;
  offered: unknown;
}

/** The entries of an item's menus that lead to its runs, and to what starts them. */
export function runEntries({ id, kind, path, release }: Summary, mayEdit: boolean): Entry[] {
  const runs = kind === "pipeline" || kind === "script" || kind === "workflow";
  const offered = runs && release && mayEdit;
  const listed = runsHref(kind === "app" ? { trigger: "app" } : { item: id });
  const go = (address: string) => () => location.assign(address);
  return [
    { title: "Runs", icon: Activity, act: go(listed), offered: runs || kind === "app" },
    { title: "Schedule", icon: CalendarClock, act: go(href("schedules", "new", kind, path)), offered },
    { title: "Add a webhook", icon: Webhook, act: go(href("triggers", "new", kind, path)), offered },
  ];
}
