import { useEffect, useEffectEvent } from "react";
import { tinykeys } from "tinykeys";

interface Shortcut {
  keys: string[];
  /** Whether it takes the keys even from a text field or the code editor. */
  everywhere: boolean;
}

/** Every keyboard shortcut. The first spelling of each is the one that tooltips show. */
const shortcuts = {
  "pipeline.run": { keys: ["$mod+Enter"], everywhere: true },
  "pipeline.save": { keys: ["$mod+S"], everywhere: true },
  "pipeline.undo": { keys: ["$mod+Z"], everywhere: false },
  "pipeline.redo": { keys: ["$mod+Shift+Z", "Control+Y"], everywhere: false },
  "chat.toggle": { keys: ["$mod+I"], everywhere: true },
  "sidebar.toggle": { keys: ["$mod+B"], everywhere: true },
} satisfies Record<string, Shortcut>;

type Action = keyof typeof shortcuts;

export function shortcutLabel(action: Action): string {
  const [keys = ""] = shortcuts[action].keys;
  return keys.replace("$mod", /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl");
}

export function useShortcut(action: Action, perform: () => void) {
  const onKeys = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as Element;
    const taken = event.defaultPrevented || target.matches("input, textarea");
    if (target.closest("[role$=dialog]") || (taken && !shortcuts[action].everywhere)) return;
    event.preventDefault();
    event.stopPropagation();
    perform();
  });
  useEffect(() => {
    const { keys, everywhere } = shortcuts[action];
    return tinykeys(window, Object.fromEntries(keys.map((key) => [key, onKeys])), { capture: everywhere });
  }, [action]);
}
