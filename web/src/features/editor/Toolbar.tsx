import { Check, CircleAlert, CloudOff, Play, Square } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { useConnection } from "@/api/events";
import type { Run } from "@/api/schema";
import { shortcutLabel } from "@/core/actions/keys";
import { useAction } from "@/core/actions/registry";
import type { Draft } from "@/core/draft/draft";
import { usePreferences, useSidebarShown } from "@/core/preferences";
import { Button, Tip } from "@/ui/Button";
import { Spinner } from "@/ui/Status";
import { ActionButton } from "../commands/ActionButton";
import type { PipelineName } from "../pipelines/queries";
import { RenameDialog } from "../pipelines/RenameDialog";
import { useCancelRun } from "../results/runs";
import { HistoryButton } from "../review/HistoryButton";
import styles from "./Editor.module.css";
import { useHistory } from "./queries";
import { ViewSwitch } from "./ViewSwitch";

interface Props {
  pipeline: PipelineName;
  draft: Draft;
  run?: Run | null;
  /** A proposal is on show, so the pipeline under it is neither run nor undone. */
  reviewing: boolean;
  canRun: boolean;
  onRun: () => void;
}

export function Toolbar({ pipeline, draft, reviewing, run, canRun, onRun }: Props) {
  const chatOpen = usePreferences((preferences) => preferences.chatOpen);
  const sidebarShown = useSidebarShown();
  const [renaming, setRenaming] = useState(false);
  useAction("view.chat", () => usePreferences.setState({ chatOpen: !chatOpen }));
  useAction("pipeline.rename", () => setRenaming(true));
  return (
    <header className={styles.toolbar}>
      <ActionButton id="view.sidebar" label={sidebarShown ? "Hide the sidebar" : "Show the sidebar"} />
      <h1 className={styles.name}>
        <button type="button" className="truncate" title="Rename" onClick={() => setRenaming(true)}>
          {pipeline.path}
        </button>
      </h1>
      <SaveState draft={draft} />
      <div className={styles.buttons}>
        <ActionButton id="app.commands" />
        <UndoRedo draft={draft} reviewing={reviewing} />
        <HistoryButton />
      </div>
      <ViewSwitch />
      <RunButton run={run} canRun={canRun && !reviewing} onRun={onRun} />
      <ActionButton id="view.chat" label="Copilot" pressed={chatOpen} />
      {renaming && <RenameDialog pipeline={pipeline} onClose={() => setRenaming(false)} />}
    </header>
  );
}

const saveStates = {
  saved: { word: "Saved", icon: Check, tone: "neutral" },
  saving: { word: "Saving…", icon: Spinner, tone: "neutral" },
  offline: { word: "Offline", icon: CloudOff, tone: "warning" },
  refused: { word: "Not saved", icon: CircleAlert, tone: "danger" },
};

function SaveState({ draft }: { draft: Draft }) {
  const sync = useStore(draft.store, (state) => state.sync);
  const lost = useConnection((connection) => connection.lost);
  const { word, icon: Icon, tone } = saveStates[lost ? "offline" : sync];
  // The draft shows its own failures.
  useAction("pipeline.save", () => draft.save().catch(() => {}));
  return (
    <span className={styles.saveState} data-tone={tone}>
      <Icon /> {word}
    </span>
  );
}

function UndoRedo({ draft, reviewing }: Pick<Props, "draft" | "reviewing">) {
  const canUndo = useStore(draft.store, ({ item, sync }) => item.can_undo || sync !== "saved");
  const canRedo = useStore(draft.store, ({ item, sync }) => item.can_redo && sync === "saved");
  const { mutate: travel, isPending } = useHistory(draft);
  // While one is on its way, it is not yet known whether the other will be possible.
  useAction("pipeline.undo", () => travel("undo"), !reviewing && (canUndo || isPending));
  useAction("pipeline.redo", () => travel("redo"), !reviewing && (canRedo || isPending));
  return (
    <>
      <ActionButton id="pipeline.undo" />
      <ActionButton id="pipeline.redo" />
    </>
  );
}

function RunButton({ run, canRun, onRun }: Pick<Props, "run" | "canRun" | "onRun">) {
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
