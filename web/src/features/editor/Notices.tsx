import { lazy, Suspense, useState } from "react";
import { useStore } from "zustand";
import { useConnection } from "@/api/events";
import type { Draft, DraftState } from "@/core/draft/draft";
import type { OpenPipeline } from "@/core/draft/open";
import { showPipeline } from "@/core/route";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import styles from "./Editor.module.css";

const ConflictDialog = lazy(() => import("../review/ConflictDialog"));

/** What stands in the way of saving or checking. */
export function Notices({ open: { draft, checker } }: { open: OpenPipeline }) {
  const refusal = useStore(draft.store, (state) => state.refusal);
  const unsaved = useStore(draft.store, ({ sync }) => sync === "offline");
  const lost = useConnection((connection) => connection.lost);
  const checkError = useStore(checker.store, ({ error }) => error);
  return (
    <div className={styles.notices}>
      {(lost || unsaved) && (
        <Notice tone="warning">
          The server cannot be reached. Your edits are kept in this browser, and will be saved when it is
          back.
        </Notice>
      )}
      {refusal && <Refusal draft={draft} refusal={refusal} />}
      {checkError && (
        <Notice tone="danger" actions={<Button onPress={() => checker.check()}>Try again</Button>}>
          {checkError.message}
        </Notice>
      )}
    </div>
  );
}

/** A save that was refused. One that met another tab's edit can be compared with it. */
function Refusal({ draft, refusal }: { draft: Draft; refusal: NonNullable<DraftState["refusal"]> }) {
  const { message, copy, edit } = refusal;
  const saved = useStore(draft.store, ({ item }) => item);
  const [comparing, setComparing] = useState(false);
  const actions = (
    <>
      {edit && <Button onPress={() => setComparing(true)}>Compare</Button>}
      {copy && <Button onPress={() => showPipeline(copy.id)}>Open the copy</Button>}
      <Button onPress={() => draft.dismissRefusal()}>Dismiss</Button>
    </>
  );
  return (
    <>
      <Notice tone={copy ? "warning" : "danger"} actions={actions}>
        {message}
      </Notice>
      {comparing && edit && (
        <Suspense>
          <ConflictDialog
            base={edit.before}
            facts={saved.facts}
            ours={{ label: "Saved elsewhere", files: saved.files }}
            theirs={{ label: "Your edit", files: edit.after }}
            advice={`Your edit is kept as “${copy?.path}”. You can put it in this pipeline’s place; the other stays in the history.`}
            onClose={() => setComparing(false)}
          >
            <Button onPress={() => draft.change(async () => edit.after).then(() => draft.dismissRefusal())}>
              Use my version here
            </Button>
            <Button variant="primary" onPress={() => draft.dismissRefusal()}>
              Keep both
            </Button>
          </ConflictDialog>
        </Suspense>
      )}
    </>
  );
}
