import { useMutation } from "@tanstack/react-query";
import { Braces, Code, Download, FolderOpen, GitCompare } from "lucide-react";
import { useStore } from "zustand";
import { useAction } from "@/core/actions/registry";
import type { LocalPipeline } from "@/core/draft/local";
import { Button } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { ActionButton } from "../commands/ActionButton";
import { useEditor } from "../editor/context";
import { ViewSwitch } from "../editor/ViewSwitch";
import styles from "../items/Items.module.css";
import { downloadCode, downloadWhole } from "./transfer";

interface Props {
  pipeline: LocalPipeline;
  onAsk(what: "open" | "compare"): void;
}

const saveStates = {
  saved: "Kept in this browser",
  saving: "Saving…",
  offline: "Not kept",
  refused: "Not kept",
};

export function Toolbar({ pipeline, onAsk }: Props) {
  const { draft } = pipeline;
  const { reviewing } = useEditor();
  const item = useStore(draft.store, (state) => state.item);
  const sync = useStore(draft.store, (state) => state.sync);
  const { mutate: travel } = useMutation({
    scope: { id: "history" },
    mutationFn: (direction: "undo" | "redo") => pipeline.travel(direction),
  });
  const onShow = () => ({ ...item, files: draft.state.files });
  useAction("pipeline.undo", () => travel("undo"), !reviewing && (item.can_undo || sync !== "saved"));
  useAction("pipeline.redo", () => travel("redo"), !reviewing && item.can_redo && sync === "saved");
  useAction("pipeline.save", () => downloadCode(onShow()));
  return (
    <header className={styles.bar}>
      <img src="./icon.svg" alt="Headrace" width={20} height={20} style={{ margin: "0 6px" }} />
      <h1 className={styles.name}>
        <span className="truncate">{item.path}</span>
      </h1>
      <span className={styles.saveState} data-tone="neutral">
        {saveStates[sync]}
      </span>
      <div className={styles.buttons}>
        <ActionButton id="app.commands" />
        <ActionButton id="pipeline.undo" />
        <ActionButton id="pipeline.redo" />
      </div>
      <ViewSwitch />
      <Button icon={FolderOpen} onPress={() => onAsk("open")}>
        Open…
      </Button>
      <Button icon={GitCompare} onPress={() => onAsk("compare")}>
        Compare…
      </Button>
      <Menu trigger={<Button icon={Download}>Download</Button>}>
        <MenuItem icon={Code} onAction={() => downloadCode(onShow())}>
          The code (.py)
        </MenuItem>
        <MenuItem icon={Braces} onAction={() => downloadWhole(onShow())}>
          With layout and columns (.json)
        </MenuItem>
      </Menu>
    </header>
  );
}
