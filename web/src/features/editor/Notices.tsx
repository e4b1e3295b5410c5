import { lazy, Suspense, useState } from "react";
import { useStore } from "zustand";
import type { Draft } from "@/core/draft/draft";
import type { OpenPipeline } from "@/core/draft/open";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import { SaveNotices } from "../items/SaveNotices";

const ConflictDialog = lazy(() => import("../review/ConflictDialog"));

/** What stands in the way of saving or checking. */
export function Notices({ open: { draft, checker } }: { open: OpenPipeline }) {
  const checkError = useStore(checker.store, ({ error }) => error);
  return (
    <SaveNotices draft={draft} onConflict={<Compare draft={draft} />}>
      {checkError && (
        <Notice tone="danger" actions={<Button onPress={() => checker.check()}>Try again</Button>}>
          {checkError.message}
        </Notice>
      )}
    </SaveNotices>
  );
}

/** Shows a refused edit beside the other tab's that it met. */
export function Compare({ draft }: { draft: Draft }) {
  const { copy, edit } = useStore(draft.store, ({ refusal }) => refusal) ?? {};
  const saved = useStore(draft.store, ({ item }) => item);
  const [comparing, setComparing] = useState(false);
  return (
    <>
      <Button onPress={() => setComparing(true)}>Compare</Button>
      {comparing && edit && (
        <Suspense>
          <ConflictDialog
            base={edit.before}
            facts={saved.facts}
            ours={{ label: "Saved elsewhere", files: saved.files }}
            theirs={{ label: "Your edit", files: edit.after }}
            advice={`Your edit is kept as “${copy?.path}”. You can put it in this ${saved.kind}’s place; the other stays in the history.`}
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
