import { useMutation } from "@tanstack/react-query";
import { Activity, Check, CircleAlert, CloudOff, History, Lock, Rocket } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useStore } from "zustand";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { useConnection } from "@/api/events";
import type { Summary } from "@/api/schema";
import { perform, useAction } from "@/core/actions/registry";
import type { Draft } from "@/core/draft/draft";
import { inItem } from "@/core/draft/drafts";
import { useSidebarShown } from "@/core/preferences";
import { useMay } from "@/core/session";
import { Button, IconButton } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { Spinner } from "@/ui/Status";
import { ActionButton } from "../commands/ActionButton";
import styles from "./Items.module.css";
import { useOpenItem } from "./ItemTree";
import { runEntries } from "./runEntries";
import { Standing } from "./Standing";
import { useItemDialog } from "./useItemDialog";

interface Props {
  draft: Draft;
  /** Something else is on show, so the item under it is neither undone nor deployed. */
  frozen?: boolean;
  /** In place of the button that opens the saved versions. */
  history?: ReactNode;
  /** The editor's own controls. */
  children?: ReactNode;
}

/** The bar above every editor: the item's name, how it is saved and deployed, and its history. */
export function ItemBar({ draft, frozen, history, children }: Props) {
  const item = useStore(draft.store, (state) => state.item);
  const unsaved = useStore(draft.store, ({ sync }) => sync !== "saved");
  const sidebarShown = useSidebarShown();
  const [dialog, ask] = useItemDialog(item);
  const { id, path, read_only: readOnly } = item;
  const deployable = !readOnly && !frozen && (Boolean(item.draft) || unsaved);
  useAction("pipeline.rename", () => ask("rename"), !readOnly);
  useAction("pipeline.deploy", () => ask("deploy"), deployable);
  useAction("pipeline.releases", () => ask("releases"));
  const exports = item.kind === "pipeline" && !readOnly;
  useAction("pipeline.export", () => ask("export"), exports);
  useEffect(() => {
    useOpenItem.setState({ id, path });
    return () => useOpenItem.setState({}, true);
  }, [id, path]);
  return (
    <header className={styles.bar}>
      <span className={styles.sidebarToggle}>
        <ActionButton id="view.sidebar" label={sidebarShown ? "Hide the sidebar" : "Show the sidebar"} />
      </span>
      <h1 className={styles.name}>
        <button
          type="button"
          className="truncate"
          title={readOnly ? path : "Rename"}
          disabled={readOnly}
          onClick={() => ask("rename")}
        >
          {path}
        </button>
      </h1>
      <button
        type="button"
        className={styles.standing}
        title="Deployed versions"
        onClick={() => ask("releases")}
      >
        <Standing item={item} />
      </button>
      <SaveState draft={draft} readOnly={readOnly} />
      <div className={styles.buttons}>
        <span className={styles.optional}>
          <ActionButton id="app.commands" />
        </span>
        {exports && (
          <span className={styles.optional}>
            <ActionButton id="pipeline.export" />
          </span>
        )}
        {!readOnly && <UndoRedo draft={draft} frozen={frozen} />}
        {history ?? (
          <IconButton icon={History} label="History" onPress={() => ask(readOnly ? "releases" : "saves")} />
        )}
        <RunsMenu item={item} />
      </div>
      {!readOnly && (
        <Button icon={Rocket} aria-label="Deploy" isDisabled={!deployable} onPress={() => ask("deploy")}>
          <span className={styles.optional}>Deploy</span>
        </Button>
      )}
      {children}
      {dialog}
    </header>
  );
}

function RunsMenu({ item }: { item: Summary }) {
  const entries = runEntries(item, useMay("edit")).filter(({ offered }) => offered);
  return (
    entries.length > 0 && (
      <Menu trigger={<IconButton icon={Activity} label="Runs and triggers" />}>
        {entries.map(({ title, icon, act }) => (
          <MenuItem key={title} icon={icon} onAction={act}>
            {title}
          </MenuItem>
        ))}
        {!item.release && item.kind !== "app" && (
          <MenuItem icon={Rocket} onAction={() => perform("pipeline.deploy")}>
            Deploy, to add a schedule or a webhook
          </MenuItem>
        )}
      </Menu>
    )
  );
}

const saveStates = {
  saved: { word: "Saved", icon: Check, tone: "neutral" },
  saving: { word: "Saving…", icon: Spinner, tone: "neutral" },
  offline: { word: "Offline", icon: CloudOff, tone: "warning" },
  refused: { word: "Not saved", icon: CircleAlert, tone: "danger" },
  readOnly: { word: "Read-only", icon: Lock, tone: "neutral" },
};

function SaveState({ draft, readOnly }: { draft: Draft; readOnly?: boolean }) {
  const sync = useStore(draft.store, (state) => state.sync);
  const lost = useConnection((connection) => connection.lost);
  const { word, icon: Icon, tone } = saveStates[lost ? "offline" : readOnly ? "readOnly" : sync];
  // The draft shows its own failures.
  useAction("pipeline.save", () => draft.save().catch(() => {}));
  return (
    <span className={styles.saveState} data-tone={tone}>
      <Icon /> {word}
    </span>
  );
}

function UndoRedo({ draft, frozen }: Pick<Props, "draft" | "frozen">) {
  const canUndo = useStore(draft.store, ({ item, sync }) => item.can_undo || sync !== "saved");
  const canRedo = useStore(draft.store, ({ item, sync }) => item.can_redo && sync === "saved");
  const { mutate: travel, isPending } = useMutation({
    // Presses in quick succession take their turns.
    scope: { id: `history ${draft.id}` },
    async mutationFn(direction: "undo" | "redo") {
      await draft.save();
      if (!draft.state.item[`can_${direction}`]) return;
      draft.receive(await unwrap(api.POST(`/api/items/{item}/${direction}`, inItem(draft.id))));
    },
  });
  // While one is on its way, it is not yet known whether the other will be possible.
  useAction("pipeline.undo", () => travel("undo"), !frozen && (canUndo || isPending));
  useAction("pipeline.redo", () => travel("redo"), !frozen && (canRedo || isPending));
  return (
    <>
      <ActionButton id="pipeline.undo" />
      <ActionButton id="pipeline.redo" />
    </>
  );
}
