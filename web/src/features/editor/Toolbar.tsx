import { Check, CircleAlert, CloudOff, PanelLeft, Play, Redo2, Sparkles, Square, Undo2 } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { useConnection } from "@/api/events";
import type { Run, Summary } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { usePreferences } from "@/core/preferences";
import { shortcutLabel, useShortcut } from "@/core/shortcuts";
import { Button, IconButton, Tip } from "@/ui/Button";
import { Segmented } from "@/ui/Segmented";
import { Spinner } from "@/ui/Status";
import { RenameDialog } from "../pipelines/RenameDialog";
import { useCancelRun } from "../results/runs";
import styles from "./Editor.module.css";
import { useHistory } from "./queries";

interface Props {
  pipeline: Summary;
  draft: Draft;
  run?: Run | null;
  /** A proposal is on show, so the pipeline under it is neither run nor undone. */
  reviewing: boolean;
  canRun: boolean;
  onRun: () => void;
}

export function Toolbar({ pipeline, draft, reviewing, run, canRun, onRun }: Props) {
  const { panes, sidebarOpen, chatOpen } = usePreferences();
  const [renaming, setRenaming] = useState(false);
  const toggleChat = () => usePreferences.setState({ chatOpen: !chatOpen });
  useShortcut("chat.toggle", toggleChat);
  return (
    <header className={styles.toolbar}>
      <IconButton
        icon={PanelLeft}
        label={sidebarOpen ? "Hide the sidebar" : "Show the sidebar"}
        shortcut={shortcutLabel("sidebar.toggle")}
        onPress={() => usePreferences.setState({ sidebarOpen: !sidebarOpen })}
      />
      <h1 className={styles.name}>
        <button type="button" className="truncate" title="Rename" onClick={() => setRenaming(true)}>
          {pipeline.path}
        </button>
      </h1>
      <SaveState draft={draft} />
      <History draft={draft} reviewing={reviewing} />
      <Segmented
        label="View"
        options={{ canvas: "Canvas", both: "Both", code: "Code" }}
        value={panes}
        onChange={(chosen) => usePreferences.setState({ panes: chosen })}
      />
      <RunButton run={run} canRun={canRun && !reviewing} onRun={onRun} />
      <IconButton
        icon={Sparkles}
        label="Copilot"
        shortcut={shortcutLabel("chat.toggle")}
        aria-pressed={chatOpen}
        onPress={toggleChat}
      />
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
  useShortcut("pipeline.save", () => draft.save().catch(() => {}));
  return (
    <span className={styles.saveState} data-tone={tone}>
      <Icon /> {word}
    </span>
  );
}

function History({ draft, reviewing }: Pick<Props, "draft" | "reviewing">) {
  const canUndo = useStore(draft.store, ({ item, sync }) => item.can_undo || sync !== "saved") && !reviewing;
  const canRedo = useStore(draft.store, ({ item, sync }) => item.can_redo && sync === "saved") && !reviewing;
  const { mutate: travel } = useHistory(draft);
  useShortcut("pipeline.undo", () => !reviewing && travel("undo"));
  useShortcut("pipeline.redo", () => !reviewing && travel("redo"));
  return (
    <div className={styles.history}>
      <IconButton
        icon={Undo2}
        label="Undo"
        shortcut={shortcutLabel("pipeline.undo")}
        isDisabled={!canUndo}
        onPress={() => travel("undo")}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        shortcut={shortcutLabel("pipeline.redo")}
        isDisabled={!canRedo}
        onPress={() => travel("redo")}
      />
    </div>
  );
}

function RunButton({ run, canRun, onRun }: Pick<Props, "run" | "canRun" | "onRun">) {
  const cancel = useCancelRun();
  const running = run?.status === "running";
  useShortcut("pipeline.run", () => canRun && !running && onRun());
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
