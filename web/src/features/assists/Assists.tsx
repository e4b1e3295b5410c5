import { lazy, Suspense, useEffect, useState } from "react";
import type { Node, Run } from "@/api/schema";
import { useAction } from "@/core/actions/registry";
import { usePreferences } from "@/core/preferences";
import { useAsk, useLastTurn } from "../chat/queries";
import { isActive } from "../chat/transcript";
import { useEditor } from "../editor/context";
import { useSelectedSteps } from "../pipelinechat/Pins";
import { Instruction } from "./Instruction";
import { closeReader, showReader, useReader } from "./reader";
import { useAssist, useWithModel } from "./useAssist";
import { useFailureToasts, useTurnActions } from "./useTurnActions";

const Documentation = lazy(() => import("./Documentation"));
const TurnBar = lazy(() => import("./TurnBar"));
const Lineage = lazy(() => import("./Lineage"));

interface Props {
  /** The last run. */
  run?: Run | null;
  /** It failed, and the code is as it was then. */
  failed: boolean;
}

/** The copilot outside its chat: its actions, its dialogs, and news of a turn while the chat is closed. */
export function Assists({ run, failed }: Props) {
  const { open, version } = useEditor();
  const last = useLastTurn(open.draft.id);
  const chatOpen = usePreferences((preferences) => preferences.chatOpen);
  const reader = useReader();
  const [instruction, setInstruction] = useState<string>();
  const { assist } = useAssist();
  const withModel = useWithModel();
  const documenting = useAsk(open.draft);
  const idle = !isActive(last);
  const steps = useSelectedSteps();
  const step = steps.length === 1 && idle ? steps[0] : undefined;
  const about = (mode: "explain" | "describe" | "regenerate") => () =>
    step && assist({ mode, steps: [step.id] });

  useAction("copilot.instruct", ({ text = "" }) => withModel(() => setInstruction(text)), idle);
  useAction("copilot.explain", about("explain"), step !== undefined);
  useAction("copilot.describe", about("describe"), step !== undefined && Boolean(version?.parses));
  useAction("copilot.regenerate", about("regenerate"), step !== undefined && bearsCode(step));
  useAction("copilot.fix", () => assist({ mode: "diagnose", fix_run: run?.id }), failed && idle);
  useAction("copilot.lineage", () => withModel(() => showReader("lineage")), Boolean(run));
  useAction(
    "copilot.document",
    () =>
      withModel(() =>
        documenting.mutate({ mode: "document" }, { onSuccess: ({ id }) => showReader("document", id) }),
      ),
    idle && Boolean(version?.graph.nodes.length),
  );
  useTurnActions(open.draft, last);
  useFailureToasts(open.draft.id, !chatOpen && instruction === undefined && !reader.of);
  useEffect(() => closeReader, []);

  return (
    <>
      <Suspense>
        {" "}
        {last && !idle && !chatOpen && instruction === undefined && (
          <TurnBar draft={open.draft} turn={last} />
        )}
      </Suspense>{" "}
      {instruction !== undefined && (
        <Instruction first={instruction} onClose={() => setInstruction(undefined)} />
      )}
      <Suspense>
        {reader.of === "document" && <Documentation id={reader.turn} />}
        {reader.of === "lineage" && <Lineage id={reader.turn} />}
      </Suspense>
    </>
  );
}

/** A reader has no code to rewrite, and a writer is the user's to set. */
function bearsCode({ op, inputs }: Node): boolean {
  return op === "sql" || (inputs.length > 0 && !/^(write|sink)_/.test(op));
}
