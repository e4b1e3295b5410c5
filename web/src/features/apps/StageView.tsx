import { AppWindow, CircleAlert, X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { useStore } from "zustand";
import { useSettled } from "@/core/useSettled";
import { Button, IconButton } from "@/ui/Button";
import { Dialog, DialogActions } from "@/ui/Dialog";
import { Empty, Loading, Notice } from "@/ui/Status";
import styles from "./Apps.module.css";
import type { Line } from "./Scene";
import type { Stage } from "./Stage";

interface Props {
  stage: Stage;
  title: string;
  /** Shown while there is no app yet. */
  waiting?: ReactNode;
  /** What can be done about an error, besides starting again. */
  actions?(thrown: Line): ReactNode;
}

/** An app in its frame. Whatever goes wrong with it is said here, outside the frame, where the app cannot hide it. */
export function StageView({ stage, title, waiting = <Loading>Starting…</Loading>, actions }: Props) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => (place.current ? stage.mount(place.current, title) : undefined), [stage, title]);
  const started = useStore(stage.store, ({ bundle }) => bundle !== undefined);
  const thrown = useStore(stage.store, (state) => state.thrown);
  const failure = useStore(stage.store, (state) => state.failure);
  const link = useStore(stage.store, (state) => state.link);
  const blank = useStore(stage.store, (state) => state.blank);
  // An app may draw nothing for a moment, while it waits for its data.
  const staysBlank = useSettled(blank, 1500) && blank;
  const again = <Button onPress={() => stage.restart()}>Start again</Button>;

  let cover: ReactNode = !started && waiting;
  if (failure || (thrown && blank)) {
    cover = (
      <Empty
        icon={CircleAlert}
        tone="danger"
        title={failure ? "The app was stopped" : "The app crashed"}
        actions={
          <>
            {thrown && actions?.(thrown)}
            {again}
          </>
        }
      >
        {failure ?? thrown?.text}
      </Empty>
    );
  } else if (staysBlank) {
    cover = (
      <Empty icon={AppWindow} title="The app has drawn nothing" actions={again}>
        It is running, and has raised no error.
      </Empty>
    );
  }
  const dismiss = (
    <IconButton icon={X} label="Dismiss" onPress={() => stage.store.setState({ thrown: undefined })} />
  );
  return (
    <div className={styles.stage}>
      <div ref={place} className={styles.frames} />
      {cover && <div className={styles.cover}>{cover}</div>}
      {thrown && !cover && (
        <div className={styles.thrown}>
          <Notice
            tone="danger"
            actions={
              <>
                {actions?.(thrown)}
                {dismiss}
              </>
            }
          >
            {thrown.text}
          </Notice>
        </div>
      )}
      {link && <LinkOffer link={link} onClose={() => stage.store.setState({ link: undefined })} />}
    </div>
  );
}

function LinkOffer({ link, onClose }: { link: string; onClose(): void }) {
  function follow() {
    open(link, "_blank", "noopener,noreferrer");
    onClose();
  }
  return (
    <Dialog title="Open this link?" size="small" onClose={onClose}>
      <code className={styles.address}>{link}</code>
      <DialogActions>
        <Button autoFocus onPress={onClose}>
          Cancel
        </Button>
        <Button variant="primary" onPress={follow}>
          Open in a new tab
        </Button>
      </DialogActions>
    </Dialog>
  );
}
