import {
  Bot,
  Box,
  CodeXml,
  Equal,
  FileCode,
  GitFork,
  Globe,
  LogIn,
  type LucideIcon,
  Moon,
  Network,
  Plug,
  Radar,
  RefreshCw,
  Repeat,
  Split,
  UserCheck,
  Workflow,
  Wrench,
} from "lucide-react";
import type { Availability, Diagnostic, Diff, Graph, Node } from "@/api/schema";
import { formatCount } from "@/core/format";
import { type Mark, markOf } from "../canvas/looks";
import type { CardText } from "../canvas/StepCard";
import { runMarks } from "../runs/marks";
import type { RunStep } from "../runs/queries";
import { end, start } from "./layout";

/** The types of step, and the arrangements of them that the palette offers as steps. */
export const kinds: Record<string, { title: string; icon: LucideIcon }> = {
  rawscript: { title: "Inline script", icon: CodeXml },
  script: { title: "Script", icon: FileCode },
  flow: { title: "Workflow", icon: Network },
  pipeline: { title: "Pipeline", icon: Workflow },
  tool: { title: "Tool", icon: Wrench },
  mcp: { title: "MCP tools", icon: Plug },
  websearch: { title: "Web search", icon: Globe },
  forloopflow: { title: "For loop", icon: Repeat },
  whileloopflow: { title: "While loop", icon: RefreshCw },
  branchone: { title: "One branch", icon: Split },
  branchall: { title: "All branches", icon: GitFork },
  aiagent: { title: "AI agent", icon: Bot },
  identity: { title: "Pass on", icon: Equal },
  approval: { title: "Approval", icon: UserCheck },
  sleep: { title: "Sleep", icon: Moon },
  trigger: { title: "Polling trigger", icon: Radar },
  start: { title: "Inputs and settings", icon: LogIn },
};

export interface DrawnStep extends CardText, Pick<Node, "id" | "op" | "parent" | "language"> {
  title: string;
  kind: string;
  /** The options that change how it runs. */
  options: string[];
  mark?: Mark;
  record?: RunStep;
}

export const iconOf = ({ kind }: Pick<DrawnStep, "kind">) => kinds[kind]?.icon ?? Box;

const optionWords = {
  suspend: "approval",
  sleep: "sleep",
  retry: "retries",
  skip_if: "skip",
  stop_after: "stop",
  cache_ttl: "cache",
};
const labels: Record<string, string> = {
  failure_module: "If a step fails",
  preprocessor_module: "On an outside event",
};

export const settingOf = ({ settings }: Node, name: string) =>
  settings.find(({ param }) => param === name)?.code ?? "";

/** What the user has said that a step or a branch should do. */
export const instructionsOf = (node: Node) => settingOf(node, "instructions");

/** A step with no code, a loop over nothing and a branch that is never taken stand for what is yet to be written. */
export function isUnwritten(node: Node): boolean {
  if (node.op === "rawscript") return settingOf(node, "content").trim() === "";
  return (
    settingOf(node, "iterator") === "[]" || (node.op === "branch" && settingOf(node, "expr") === "false")
  );
}

export function describe(node: Node, languages: Availability[] = []) {
  const has = (option: string) => node.settings.some(({ param }) => param.startsWith(option));
  const isOn = (option: string) =>
    node.settings.some(({ param, code }) => param === option && code === "true");
  const waits = node.op === "identity" && (has("suspend") ? "approval" : has("sleep") && "sleep");
  const kind = waits || (isOn("is_trigger") ? "trigger" : node.op);
  const number = Number(node.id.split("/").at(-1)) + 1;
  return {
    kind,
    title:
      node.name ||
      labels[node.op] ||
      node.description ||
      instructionsOf(node) ||
      (number ? `Branch ${number}` : "Branch"),
    opTitle:
      languages.find(({ name }) => kind === "rawscript" && name === node.language)?.title ??
      kinds[kind]?.title ??
      kind,
    options: [
      ...Object.entries(optionWords).flatMap(([option, word]) => (has(option) && word !== kind ? word : [])),
      ...(isOn("parallel") ? ["parallel"] : []),
      ...(isOn("mock.enabled") ? ["mock"] : []),
    ],
  };
}

interface Overlays {
  diagnostics?: Diagnostic[];
  diff?: Diff;
  languages?: Availability[];
  /** What a run has recorded, by step. */
  records?: Record<string, RunStep>;
  /** The steps that have changed since that run. */
  stale?: string[];
}

/** Lays problems, a change or a run over a graph. Removed steps stay where they were, marked. */
export function draw(
  graph: Graph,
  { diagnostics = [], diff, records, stale, languages }: Overlays,
): DrawnStep[] {
  const nodes = [...graph.nodes];
  for (const { before, after } of diff?.steps ?? []) {
    if (!before || after) continue;
    const sibling = nodes.findIndex(
      ({ id, parent }) => id === before.inputs[0]?.node && parent === before.parent,
    );
    nodes.splice(
      Math.max(
        sibling,
        nodes.findIndex(({ id }) => id === before.parent),
      ) + 1,
      0,
      before,
    );
  }
  const changes = new Map(diff?.steps.map(({ id, kind }) => [id, kind]));
  const found = Map.groupBy(diagnostics, ({ node }) => node ?? start);
  const troubles = (id: string) => ({
    problem: found.get(id)?.find(({ severity }) => severity === "error")?.message,
    warning: found.get(id)?.find(({ severity }) => severity !== "error")?.message,
  });

  const steps = nodes.map((node): DrawnStep => {
    const { id, op, parent, language, gist, status } = node;
    const description = node.description || instructionsOf(node);
    const step = {
      id,
      op,
      parent,
      language,
      gist,
      description,
      status,
      ...describe(node, languages),
      ...troubles(id),
      change: changes.get(id),
    };
    if (isUnwritten(node) && (node.op === "rawscript" || instructionsOf(node)))
      return { ...step, problem: undefined, gist: "", mark: markOf({ ...step, status: "incomplete" }) };
    const record = records?.[id];
    if (record && stale?.includes(id)) return { ...step, mark: markOf({ ...step, activity: "stale" }) };
    return { ...step, record, mark: record && status !== "error" ? runMarks[record.status] : markOf(step) };
  });

  const inputs = graph.bindings.flatMap(({ name }) => name?.match(/^flow_input\.(.*)/)?.[1] ?? []);
  const { problem, warning } = troubles(start);
  const first: DrawnStep = {
    ...{ id: start, op: "start", kind: "start", title: "Start", options: [], problem, warning },
    gist: inputs.length > 0 ? `${formatCount(inputs.length, "input")}: ${inputs.join(", ")}` : "No inputs",
    opTitle: "Inputs and settings",
    status: problem ? "error" : "ready",
    change: diff?.bindings.length ? "changed" : undefined,
  };
  const last: DrawnStep = {
    id: end,
    op: "end",
    kind: "end",
    title: "Result",
    options: [],
    gist: "",
    opTitle: "",
    status: "ready",
  };
  return [{ ...first, mark: markOf(first) }, ...steps, last];
}
