import { matchKeyBindingPress, parseKeybinding } from "tinykeys";
import { useEnabled } from "./registry";
import { type ActionId, actionIds, actions, areaOf, type Reach } from "./table";

const onMac = /Mac|iP/.test(navigator.platform);

const keyNames: Record<string, string> = {
  $mod: onMac ? "⌘" : "Ctrl",
  Alt: onMac ? "⌥" : "Alt",
  Control: "Ctrl",
  Escape: "Esc",
  "(\\+)": "+",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  "(Arrow.+)": "Arrows",
};

/** The keys to press together for an action, as a keyboard names them. */
export function keysOf(id: ActionId): string[] {
  return actions[id].keys?.[0]?.split(/(?<=\w)\+/).map((key) => keyNames[key] ?? key) ?? [];
}

export function shortcutLabel(id: ActionId): string {
  return keysOf(id).join("+");
}

/** In each of these, letters type or pick an item. */
const fields =
  "input, textarea, select, [contenteditable], [role=menu], [role=listbox], [aria-haspopup=listbox]";

const reaches: Record<Reach, (target: Element) => boolean> = {
  everywhere: () => true,
  code: (target) => !target.matches("input, textarea"),
  page: (target) => !target.closest(fields),
  canvas: (target) => target.matches("[data-canvas]"),
};

const bindings = actionIds.flatMap((id) => {
  const { keys = [], reach = ["step", "canvas"].includes(areaOf(id)) ? "canvas" : "page" } = actions[id];
  return keys.flatMap(parseKeybinding).map((press) => ({ id, reach, press }));
});

/** Performs actions as their keys are pressed, until the returned function is called. */
export function listenForKeys(): () => void {
  const listening = new AbortController();
  // Keys that work everywhere come before the code editor's own, and all others after.
  for (const capture of [true, false]) {
    const heard = bindings.filter(({ reach }) => (reach === "everywhere") === capture);
    addEventListener("keydown", (event) => dispatch(event, heard), { capture, signal: listening.signal });
  }
  return () => listening.abort();
}

function dispatch(event: KeyboardEvent, heard: typeof bindings) {
  const target = event.target as Element;
  if (event.defaultPrevented || !event.key || target.closest("[role$=dialog]")) return;
  // A text area may send what is in it with the keys that run a pipeline.
  if (event.key === "Enter" && target.matches("textarea")) return;
  const enabled = useEnabled.getState();
  const found = heard.find(
    ({ id, reach, press }) => enabled[id] && matchKeyBindingPress(event, press) && reaches[reach](target),
  );
  // Pasting is left to the browser, whose own event needs no permission to read the clipboard.
  if (!found || found.id === "step.paste") return;
  event.preventDefault();
  event.stopPropagation();
  enabled[found.id]?.({ key: event.key });
}
