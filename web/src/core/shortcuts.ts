import { useEffect, useEffectEvent } from "react";
import { tinykeys } from "tinykeys";

interface Shortcut {
  keys: string[];
  /** The fields in which the keys keep their own meaning. */
  notIn?: string;
  /** Whether the code editor may use the keys first. */
  afterEditor?: boolean;
}

/** Every keyboard shortcut. The first spelling of each is the one that tooltips show. */
const shortcuts = {
  "pipeline.run": { keys: ["$mod+Enter"], notIn: "textarea" },
  "pipeline.save": { keys: ["$mod+S"] },
  "pipeline.undo": { keys: ["$mod+Z"], notIn: "input, textarea", afterEditor: true },
  "pipeline.redo": { keys: ["$mod+Shift+Z", "Control+Y"], notIn: "input, textarea", afterEditor: true },
  "chat.toggle": { keys: ["$mod+I"] },
  "sidebar.toggle": { keys: ["$mod+B"] },
} satisfies Record<string, Shortcut>;

type Action = keyof typeof shortcuts;

export function shortcutLabel(action: Action): string {
  const [keys = ""] = shortcuts[action].keys;
  return keys.replace("$mod", /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl");
}

export function useShortcut(action: Action, perform: () => void) {
  const onKeys = useEffectEvent((event: KeyboardEvent) => {
    const { notIn }: Shortcut = shortcuts[action];
    const target = event.target as Element;
    if (event.defaultPrevented || target.closest("[role$=dialog]") || (notIn && target.matches(notIn)))
      return;
    event.preventDefault();
    event.stopPropagation();
    perform();
  });
  useEffect(() => {
    const { keys, afterEditor }: Shortcut = shortcuts[action];
    return tinykeys(window, Object.fromEntries(keys.map((key) => [key, onKeys])), { capture: !afterEditor });
  }, [action]);
}
