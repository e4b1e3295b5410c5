import type { ReactNode } from "react";
import { useStore } from "zustand";
import { useConnection } from "@/api/events";
import type { Draft } from "@/core/draft/draft";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import styles from "./Items.module.css";
import { itemHref } from "./kinds";

interface Props {
  draft: Draft;
  /** Offered when an edit met another tab's, and was kept as a copy. */
  onConflict?: ReactNode;
  /** The editor's own notices. */
  children?: ReactNode;
}

/** What stands in the way of saving. */
export function SaveNotices({ draft, onConflict, children }: Props) {
  const refusal = useStore(draft.store, (state) => state.refusal);
  const unsaved = useStore(draft.store, ({ sync }) => sync === "offline");
  const lost = useConnection((connection) => connection.lost);
  const copy = refusal?.copy;
  const actions = (
    <>
      {copy && onConflict}
      {copy && <Button onPress={() => location.assign(itemHref(copy))}>Open the copy</Button>}
      <Button onPress={() => draft.dismissRefusal()}>Dismiss</Button>
    </>
  );
  return (
    <div className={styles.notices}>
      {(lost || unsaved) && (
        <Notice tone="warning">
          The server cannot be reached. Your edits are kept in this browser, and will be saved when it is
          back.
        </Notice>
      )}
      {refusal && (
        <Notice tone={copy ? "warning" : "danger"} actions={actions}>
          {refusal.message}
        </Notice>
      )}
      {children}
    </div>
  );
}
