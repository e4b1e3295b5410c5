import {
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  BetweenHorizontalStart,
  BookOpen,
  Cable,
  ChartColumn,
  Check,
  ClipboardPaste,
  Code,
  Columns2,
  Command,
  Copy,
  CopyPlus,
  FileCode,
  Flag,
  History,
  Keyboard,
  Lightbulb,
  ListOrdered,
  type LucideIcon,
  Map as MapIcon,
  Maximize,
  Menu,
  MessageCircleQuestionMark,
  MessagesSquare,
  Monitor,
  Moon,
  Move,
  Network,
  PanelLeft,
  Pencil,
  Play,
  Plus,
  Redo2,
  RefreshCw,
  Rocket,
  Save,
  Scissors,
  Search,
  Settings2,
  Sparkles,
  Square,
  SquareDashed,
  SquareDashedMousePointer,
  Sun,
  TextCursorInput,
  TextQuote,
  Trash2,
  Undo2,
  Unplug,
  Workflow,
  Wrench,
  ZoomIn,
  ZoomOut,
} from "lucide-react";

/**
 * Where an action's keys work: `everywhere`; in the `code` editor but in no other field; in the `page`
 * outside all fields; or on the `canvas` alone.
 */
export type Reach = "everywhere" | "code" | "page" | "canvas";

interface Action {
  title: string;
  icon: LucideIcon;
  /** As tinykeys spells them. The first is the one that is shown. */
  keys?: string[];
  /** The default is the canvas for a step or the canvas itself, and else the page. */
  reach?: Reach;
  /** Leaves it out of the command palette, where it would make no sense. */
  keysOnly?: boolean;
}

/** The first part of an action's id, with the heading that it is listed under. */
export const areas = {
  step: "Steps",
  canvas: "Canvas",
  code: "Code",
  copilot: "Copilot",
  pipeline: "Pipeline",
  view: "View",
  app: "Headrace",
};

const arrows = (modifier: string) => [`${modifier}+(Arrow.+)`];

const table = {
  "step.add": { title: "Add a step", icon: Plus, keys: ["A"], reach: "page" },
  "step.suggest": { title: "Suggest next steps", icon: Lightbulb, keys: ["N"] },
  "step.insert": { title: "Insert a step before", icon: BetweenHorizontalStart, keys: ["I"] },
  "step.open": { title: "Open the settings", icon: Settings2, keys: ["Enter"] },
  "step.code": { title: "Show in the code", icon: Code, keys: ["Shift+Enter"] },
  "step.rename": { title: "Rename", icon: TextCursorInput, keys: ["F2", "R"] },
  "step.describe": { title: "Describe", icon: TextQuote, keys: ["D"] },
  "step.connect": { title: "Connect an input", icon: Cable, keys: ["C"] },
  "step.disconnect": { title: "Disconnect an input", icon: Unplug, keys: ["Shift+C"] },
  "step.result": { title: "Make it the result", icon: Flag, keys: ["Shift+R"] },
  "step.test": { title: "Test this step", icon: Play, keys: ["S"] },
  "step.testUpTo": { title: "Test up to this step", icon: Play, keys: ["U"] },
  "step.branch": { title: "Add a branch", icon: Network, keys: ["B"] },
  "step.copy": { title: "Copy as code", icon: Copy, keys: ["$mod+C"] },
  "step.cut": { title: "Cut", icon: Scissors, keys: ["$mod+X"] },
  "step.paste": { title: "Paste", icon: ClipboardPaste, keys: ["$mod+V"] },
  "step.duplicate": { title: "Duplicate", icon: CopyPlus, keys: ["$mod+D"] },
  "step.delete": { title: "Delete", icon: Trash2, keys: ["Delete", "Backspace"] },
  "step.move": { title: "Move", icon: Move, keys: arrows("Alt"), keysOnly: true },
  "step.menu": { title: "Open the menu", icon: Menu, keys: ["Shift+F10", "ContextMenu"], keysOnly: true },

  "canvas.focus": { title: "Go to the canvas", icon: Workflow, keys: ["$mod+J"], reach: "everywhere" },
  "canvas.find": { title: "Find a step", icon: Search, keys: ["/", "Shift+/", "$mod+F"] },
  "canvas.up": { title: "Go to the input", icon: ArrowUp, keys: ["ArrowUp"], keysOnly: true },
  "canvas.down": { title: "Go to the next step", icon: ArrowDown, keys: ["ArrowDown"], keysOnly: true },
  "canvas.left": { title: "Go left", icon: ArrowLeft, keys: ["ArrowLeft"], keysOnly: true },
  "canvas.right": { title: "Go right", icon: ArrowRight, keys: ["ArrowRight"], keysOnly: true },
  "canvas.extend": { title: "Select more", icon: SquareDashed, keys: arrows("Shift"), keysOnly: true },
  "canvas.selectAll": { title: "Select all steps", icon: SquareDashedMousePointer, keys: ["$mod+A"] },
  "canvas.deselect": { title: "Select nothing", icon: SquareDashed, keys: ["Escape"], keysOnly: true },
  "canvas.tidy": { title: "Tidy the layout", icon: Network, keys: ["T"] },
  "canvas.fit": { title: "Fit to view", icon: Maximize, keys: ["F"] },
  "canvas.zoomIn": { title: "Zoom in", icon: ZoomIn, keys: ["(\\+)", "Shift+(\\+)", "="] },
  "canvas.zoomOut": { title: "Zoom out", icon: ZoomOut, keys: ["-"] },
  "canvas.minimap": { title: "Show or hide the minimap", icon: MapIcon, keys: ["M"] },

  // The code editor binds these itself.
  "code.complete": { title: "Complete", icon: Code, keys: ["Control+Space"], keysOnly: true },
  "code.explain": { title: "Explain", icon: Code, keys: ["F1"], keysOnly: true },
  "code.fix": { title: "Quick fix", icon: Code, keys: ["$mod+."], keysOnly: true },
  "code.next": { title: "Next problem", icon: Code, keys: ["F8"], keysOnly: true },
  "code.previous": { title: "Previous problem", icon: Code, keys: ["Shift+F8"], keysOnly: true },

  "copilot.instruct": { title: "Tell the copilot what to change", icon: Sparkles },
  "copilot.ask": { title: "Ask about the code", icon: Sparkles, keys: ["$mod+L"], reach: "everywhere" },
  "copilot.review": { title: "Review the proposed code", icon: Check, keys: ["F7"], reach: "everywhere" },
  "copilot.explain": {
    title: "Explain this step",
    icon: MessageCircleQuestionMark,
    keys: ["E"],
    reach: "canvas",
  },
  "copilot.describe": { title: "Add description", icon: Sparkles, keys: ["Shift+D"], reach: "canvas" },
  "copilot.regenerate": { title: "Regenerate code", icon: RefreshCw },
  "copilot.fix": { title: "Fix with AI", icon: Wrench },
  "copilot.lineage": { title: "Ask about the runs", icon: ChartColumn },
  "copilot.document": { title: "Generate documentation", icon: BookOpen },
  "copilot.build": { title: "Build step by step", icon: ListOrdered },
  "copilot.stop": { title: "Stop the copilot", icon: Square },
  "copilot.resume": { title: "Resume the agent", icon: Play },
  "copilot.revert": { title: "Revert the last turn", icon: Undo2 },

  "pipeline.run": { title: "Run", icon: Play, keys: ["$mod+Enter"], reach: "everywhere" },
  "pipeline.stop": { title: "Stop the run", icon: Square },
  "pipeline.undo": { title: "Undo", icon: Undo2, keys: ["$mod+Z"], reach: "code" },
  "pipeline.redo": { title: "Redo", icon: Redo2, keys: ["$mod+Shift+Z", "Control+Y"], reach: "code" },
  "pipeline.save": { title: "Save now", icon: Save, keys: ["$mod+S"], reach: "everywhere" },
  "pipeline.history": { title: "History", icon: History },
  "pipeline.accept": { title: "Accept the proposed change", icon: Check },
  "pipeline.rename": { title: "Rename or move", icon: Pencil },
  "pipeline.deploy": { title: "Deploy", icon: Rocket },
  "pipeline.releases": { title: "Deployed versions", icon: History },
  "pipeline.export": { title: "Export as code", icon: FileCode },
  "pipeline.new": { title: "New pipeline", icon: Plus },
  "pipeline.switch": { title: "Go to an item", icon: Search, keys: ["$mod+P"], reach: "everywhere" },

  "view.canvas": { title: "Show the canvas", icon: Workflow, keys: ["1"] },
  "view.both": { title: "Show the canvas and the code", icon: Columns2, keys: ["2"] },
  "view.code": { title: "Show the code", icon: Code, keys: ["3"] },
  "view.chat": { title: "Show or hide the copilot", icon: Sparkles, keys: ["$mod+I"], reach: "everywhere" },
  "view.sidebar": {
    title: "Show or hide the sidebar",
    icon: PanelLeft,
    keys: ["$mod+B"],
    reach: "everywhere",
  },
  "view.light": { title: "Use the light theme", icon: Sun },
  "view.dark": { title: "Use the dark theme", icon: Moon },
  "view.system": { title: "Use the system's theme", icon: Monitor },

  "app.commands": { title: "Commands", icon: Command, keys: ["$mod+K"], reach: "everywhere", keysOnly: true },
  "app.chat": {
    title: "Show or hide the workspace chat",
    icon: MessagesSquare,
    keys: ["$mod+E"],
    reach: "everywhere",
  },
  "app.ask": { title: "New chat", icon: MessagesSquare },
  "app.models": { title: "Model settings", icon: Settings2 },
  "app.help": { title: "Keyboard shortcuts", icon: Keyboard, keys: ["?", "Shift+?"] },
} satisfies Record<`${keyof typeof areas}.${string}`, Action>;

export type ActionId = keyof typeof table;

/** Everything that the user can ask for. It feeds the shortcuts, menus, command palette and help sheet. */
export const actions: Record<ActionId, Action> = table;

export const actionIds = Object.keys(actions) as ActionId[];

export function areaOf(id: ActionId) {
  return id.split(".")[0] as keyof typeof areas;
}
