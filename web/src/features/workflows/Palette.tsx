import { useMutation, useQuery } from "@tanstack/react-query";
import { Box, Library, Sparkles } from "lucide-react";
import type { NewStep, Script, StepPlace } from "@/api/schema";
import { type Choice, Picker } from "../commands/Picker";
import { openBuilder } from "../flowai/building";
import { plan } from "../flowai/outline";
import { hubCode, hubQuery } from "../hub/queries";
import { handlerStarters, languagesQuery, type Purpose } from "../scripts/languages";
import { useEditing } from "./context";
import { editWorkflow } from "./edit";
import { kinds } from "./steps";
import { type TargetKind, useTargets } from "./targets";

interface Props {
  at: StepPlace;
  onClose(): void;
}

const arrangements: [NewStep["kind"], string][] = [
  ["forloopflow", "Runs steps for each item of a list, in turn or in parallel"],
  ["whileloopflow", "Repeats steps until a condition holds"],
  ["branchone", "Takes the first branch whose condition holds: if, else"],
  ["branchall", "Runs every branch, in turn or in parallel"],
  ["approval", "Waits until someone approves, with a form if you like"],
  ["sleep", "Waits for a time"],
  ["aiagent", "Asks a model, which may call steps as tools"],
  ["identity", "Returns the result before it"],
];

const groups: Record<TargetKind, string> = {
  script: "Scripts",
  flow: "Workflows",
  pipeline: "Pipelines",
  tool: "Tools",
};
const handlers: Record<string, Purpose> = { "/failure": "failure", "/preprocessor": "preprocessor" };

/** Every step that can be added at a place. */
export function Palette({ at, onClose }: Props) {
  const { draft, graph, edit, openAdded } = useEditing();
  const { mutate: attempt } = useMutation({ mutationFn: (act: () => Promise<unknown>) => act() });
  const { data: hub } = useQuery(hubQuery());
  const { data: languages = [] } = useQuery(languagesQuery);
  const targets = useTargets();
  const purpose = handlers[at.parent];
  const isTool = graph.nodes.some(({ id, op }) => id === at.parent && op === "aiagent");

  const choice = (
    group: string,
    title: string,
    detail: string | undefined,
    step: Omit<NewStep, "at">,
  ): Choice => ({
    ...{ id: `${group} ${title}`, group, title, detail },
    icon: kinds[step.kind]?.icon ?? Box,
    keywords: [step.kind, step.language ?? "", group],
    choose: () => attempt(async () => openAdded((await edit({ add: { ...step, at } })).node ?? "")),
  });
  const started = (wanted: Purpose) =>
    languages.flatMap(({ name, title }) => {
      const code = handlerStarters[wanted][name];
      return code
        ? [
            {
              title,
              step: { kind: wanted === "trigger" ? wanted : "rawscript", language: name, code } as const,
            },
          ]
        : [];
    });
  const inline = languages.map(({ name, title, starter, missing }) =>
    choice("Inline script", title, missing && "Not installed on the server", {
      kind: "rawscript",
      language: name,
      code: starter,
    }),
  );
  const deployed = targets
    .filter(({ kind }) => !purpose || kind === "script")
    .map(({ kind, name, detail }) => choice(groups[kind], name, detail, { kind, target: name }));
  const control = arrangements.map(([kind, detail]) =>
    choice("Control", kinds[kind]?.title ?? kind, detail, { kind }),
  );
  const triggers = started("trigger").map(({ title, step }) =>
    choice(
      "Control",
      `Polling trigger in ${title}`,
      "Finds what is new since its last run, and loops over it",
      step,
    ),
  );
  async function copyIn({ path, language, summary, trigger }: Script) {
    const add = { kind: trigger ? "trigger" : "rawscript", at, language, code: await hubCode(path) } as const;
    return editWorkflow(draft, async (apply) => {
      const { node = "" } = await apply({ add });
      // A tool's summary is its name.
      if (!isTool) await apply({ set: [{ node, path: ["summary"], value: JSON.stringify(summary) }] });
      return node;
    });
  }
  const ready = (hub?.scripts ?? [])
    .filter(({ trigger }) => !(trigger && isTool))
    .map(
      (script): Choice => ({
        ...{ id: `${script.path} ${script.language}`, group: "Hub", icon: Library },
        ...{ title: script.summary, detail: script.description, keywords: [script.path] },
        choose: () => attempt(() => copyIn(script).then(openAdded)),
      }),
    );
  const described: Choice = {
    ...{ id: "describe", group: "Copilot", icon: Sparkles, keywords: ["ai", "generate"] },
    ...{ title: "Describe a step", detail: "Say what it does, and have it written and wired" },
    choose: () => attempt(async () => openBuilder(draft.id, await plan(draft, graph, "step", at))),
  };
  const mcp = choice("Tools", "MCP tools", "Those of an MCP connection", { kind: "mcp" });
  const search = choice("Tools", "Web search", "The model provider’s own", { kind: "websearch" });

  let choices = [
    ...inline.slice(0, 2),
    described,
    ...control,
    ...triggers,
    ...deployed,
    ...ready,
    ...inline.slice(2).map((rest) => ({ ...rest, group: "Other languages" })),
  ];
  if (isTool) choices = [...inline, ...deployed, search, mcp, ...ready];
  if (purpose)
    choices = [
      ...started(purpose).map(({ title, step }) => choice("Inline script", title, undefined, step)),
      ...deployed,
    ];
  return (
    <Picker
      title="Add a step"
      placeholder="Search for a step…"
      caption={
        purpose
          ? `as the ${purpose === "failure" ? "failure handler" : purpose}`
          : at.parent && `in ${at.parent}`
      }
      choices={choices}
      empty="No step matches"
      onClose={onClose}
    />
  );
}
