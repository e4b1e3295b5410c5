import { askHost } from "./host";
import type { Level } from "./protocol";
import { onClear } from "./slate";

const longest = 4000;

/** React's own build gives only numbers. These are the mistakes that are made most. */
const reactErrors: Record<string, string> = {
  31: "An object was given to React as a child. Show one of its fields instead.",
  130: "A component is undefined or is not a component. Check its import and its export.",
  185: "State is set again and again, as by an effect that depends on the state that it sets.",
  299: "createRoot was not given an element. The page has one, with the id root.",
  300: "A component called fewer hooks than before. Call them all before any early return.",
  301: "State is set while rendering, without end. An event handler must be a function, not a call.",
  310: "A component called more hooks than before. Call them all before any early return.",
  321: "A hook was called outside a component.",
};

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return spell(error);
  const code = /^Minified React error #(\d+)/.exec(error.message)?.[1];
  return reactErrors[code ?? ""] ?? error.message;
}

function spell(value: unknown): string {
  if (value instanceof Error) return `${value.name}: ${messageOf(value)}`;
  try {
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

export function reportThrown(error: unknown) {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  askHost("thrown", spell(error).slice(0, longest), stack.slice(0, longest));
}

/** Tells the host of the console's output and of errors that nothing caught. */
export function reportOutput() {
  const levels: Record<string, Level> = {
    log: "log",
    info: "log",
    debug: "log",
    warn: "warn",
    error: "error",
  };
  const methods = console as unknown as Record<string, (...values: unknown[]) => void>;
  for (const [name, level] of Object.entries(levels)) {
    const original = methods[name];
    methods[name] = (...values) => {
      original?.(...values);
      askHost("log", level, values.map(spell).join(" ").slice(0, longest));
    };
  }
  // An error event with no error is the browser's remark about a ResizeObserver.
  addEventListener("error", ({ error }) => error != null && reportThrown(error));
  addEventListener("unhandledrejection", ({ reason }) => reportThrown(reason));
  addEventListener("securitypolicyviolation", ({ blockedURI }) =>
    askHost(
      "log",
      "error",
      `An app loads nothing by address, so ${blockedURI} was blocked. Fetch it in the back end.`,
    ),
  );
}

const drawn = ":is(img, svg, canvas, video, input, select, textarea, button, [style], [class])";

const isBlank = () => !document.querySelector(`body ${drawn}`) && !document.body?.textContent.trim();

export function reportBlankness() {
  let told: boolean | undefined;
  function look() {
    const blank = isBlank();
    if (blank !== told) askHost("blank", blank);
    told = blank;
  }
  const observer = new MutationObserver(look);
  observer.observe(document.documentElement, { childList: true, subtree: true });
  onClear(() => observer.disconnect());
  look();
}
