import { useStore } from "zustand";
import { useConnection } from "@/api/events";
import type { OpenPipeline } from "@/core/draft/open";
import { showPipeline } from "@/core/route";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import styles from "./Editor.module.css";

/** What stands in the way of saving or checking. */
export function Notices({ open: { draft, checker } }: { open: OpenPipeline }) {
  const refusal = useStore(draft.store, (state) => state.refusal);
  const unsaved = useStore(draft.store, ({ sync }) => sync === "offline");
  const lost = useConnection((connection) => connection.lost);
  const checkError = useStore(checker.store, ({ error }) => error);
  const copy = refusal?.copy;
  return (
    <div className={styles.notices}>
      {(lost || unsaved) && (
        <Notice tone="warning">
          The server cannot be reached. Your edits are kept in this browser, and will be saved when it is
          back.
        </Notice>
      )}
      {refusal && (
        <Notice
          tone={copy ? "warning" : "danger"}
          actions={
            <>
              {copy && <Button onPress={() => showPipeline(copy.id)}>Open the copy</Button>}
              <Button onPress={() => draft.dismissRefusal()}>Dismiss</Button>
            </>
          }
        >
          {refusal.message}
        </Notice>
      )}
      {checkError && (
        <Notice tone="danger" actions={<Button onPress={() => checker.check()}>Try again</Button>}>
          {checkError.message}
        </Notice>
      )}
    </div>
  );
}
