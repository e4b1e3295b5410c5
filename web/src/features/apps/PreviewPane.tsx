import { CircleAlert, RefreshCw, SquareDashedMousePointer } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import type { Picked } from "@/appkit/protocol";
import { useSettled } from "@/core/useSettled";
import { Button, IconButton } from "@/ui/Button";
import { Empty, Loading, Notice, Spinner } from "@/ui/Status";
import runs from "../runs/Runs.module.css";
import styles from "./Apps.module.css";
import { type Place, placeOf, spell } from "./places";
import type { Preview } from "./preview";
import { StageView } from "./StageView";

interface Props {
  preview: Preview;
  onReveal?(place: Place): void;
  onPick?(element: Picked): void;
}

/** The app as its files now make it or, while they do not build, as they last did. */
export function PreviewPane({ preview, onReveal, onPick }: Props) {
  const { stage } = preview;
  const fault = useStore(preview.store, ({ diagnostics }) =>
    diagnostics.find(({ severity }) => severity === "error"),
  );
  const behind = useStore(preview.store, (state) => state.behind);
  const error = useStore(preview.store, (state) => state.error);
  const allow = useStore(preview.store, (state) => state.allow);
  const building = useStore(preview.store, (state) => state.building);
  const slow = useSettled(building, 600) && building;
  const started = useStore(stage.store, ({ bundle }) => bundle !== undefined);
  const reveal = (place?: Place) =>
    place && onReveal && <Button onPress={() => onReveal(place)}>{spell(place)}</Button>;
  const problem = error ?? fault?.message;
  const remedy = error ? <Button onPress={() => preview.reload()}>Try again</Button> : reveal(fault);
  const waiting =
    behind || error ? (
      <Empty icon={CircleAlert} tone="danger" title="The app does not build" actions={remedy}>
        {problem}
      </Empty>
    ) : (
      <Loading>Building…</Loading>
    );
  return (
    <section className={runs.pane} aria-label="Preview">
      <div className={runs.bar}>
        <h2>Preview</h2>
        <span className="muted spacer truncate" role="status">
          {slow ? (
            <span className={styles.call}>
              <Spinner /> Building…
            </span>
          ) : (
            (behind || error) && started && "The last version that built"
          )}
        </span>
        {onPick && <PickButton preview={preview} onPick={onPick} />}
        <IconButton icon={RefreshCw} label="Reload the preview" onPress={() => preview.reload()} />
      </div>
      <div className={styles.stage}>
        <StageView
          stage={stage}
          title="The app"
          waiting={waiting}
          actions={(thrown) => reveal(placeOf(thrown.stack, stage.store.getState().bundle))}
        />
        {allow && !problem && (
          <div className={styles.thrown}>
            <Notice tone="accent" actions={<Button onPress={() => allow()}>Let it run</Button>}>
              The app wants to call its back end, with your rights.
            </Notice>
          </div>
        )}
        {problem && started && (
          <div className={styles.thrown}>
            <Notice tone="danger" actions={remedy}>
              {problem}
            </Notice>
          </div>
        )}
      </div>
    </section>
  );
}

function PickButton({ preview: { stage }, onPick }: Required<Omit<Props, "onReveal">>) {
  // A new version ends the picking, since its frame is another.
  const [pickingIn, setPickingIn] = useState<unknown>();
  const frame = useStore(stage.store, () => stage.frame);
  const picking = frame !== undefined && pickingIn === frame;
  async function toggle() {
    if (!frame || picking) return frame?.ask("stopPicking");
    setPickingIn(frame);
    frame.element.focus();
    const picked = await frame.ask("pick");
    setPickingIn(undefined);
    if (!picked) return;
    const { tag, text, file, line } = picked;
    // The app could have sent anything.
    onPick({
      tag: String(tag).slice(0, 80),
      text: String(text).slice(0, 200),
      file: file && String(file),
      line: Number(line) || undefined,
    });
  }
  return (
    <IconButton
      icon={SquareDashedMousePointer}
      label="Pick an element"
      aria-pressed={picking}
      isDisabled={!frame}
      onPress={toggle}
    />
  );
}
