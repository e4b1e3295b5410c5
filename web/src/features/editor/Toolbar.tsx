import { Play, Square } from "lucide-react";
import { lazy, Suspense } from "react";
import type { Run } from "@/api/schema";
import { shortcutLabel } from "@/core/actions/keys";
import { useAction } from "@/core/actions/registry";
import type { Draft } from "@/core/draft/draft";
import { Button, Tip } from "@/ui/Button";
import { ChatButton } from "../chat/ItemChat";
import { ItemBar } from "../items/ItemBar";
import { useCancelRun } from "../results/runs";
import { HistoryButton } from "../review/HistoryButton";
import { ViewSwitch } from "./ViewSwitch";

const EnginePicker = lazy(() => import("./EnginePicker"));

interface Props {
  draft: Draft;
  run?: Run | null;
  /** A proposal is on show, so the pipeline under it is neither run nor undone. */
  reviewing: boolean;
  canRun: boolean;
  onRun: () => void;
}

export function Toolbar({ draft, reviewing, run, canRun, onRun }: Props) {
  return (
    <ItemBar draft={draft} frozen={reviewing} history={<HistoryButton />}>
      <ViewSwitch />
      <Suspense>
        <EnginePicker />
      </Suspense>
      <RunButton run={run} canRun={canRun && !reviewing} onRun={onRun} />
      <ChatButton />
    </ItemBar>
  );
}

export function RunButton({ run, canRun, onRun }: Pick<Props, "run" | "canRun" | "onRun">) {
  const cancel = useCancelRun();
  const running = run?.status === "running";
  useAction("pipeline.run", onRun, canRun && !running);
  useAction("pipeline.stop", () => run && cancel.mutate(run), running);
  return (
    <Tip
      label={running ? "Stop this run" : "Run on all the data"}
      shortcut={running ? undefined : shortcutLabel("pipeline.run")}
    >
      {running ? (
        <Button icon={Square} onPress={() => cancel.mutate(run)}>
          Cancel
        </Button>
      ) : (
        <Button variant="primary" icon={Play} isDisabled={!canRun} onPress={onRun}>
          Run
        </Button>
      )}
    </Tip>
  );
}
