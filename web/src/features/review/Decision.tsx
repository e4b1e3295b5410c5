import { useMutation } from "@tanstack/react-query";
import { Check, GitMerge } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import type { Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { Button } from "@/ui/Button";
import { Dialog, DialogActions, DialogForm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { resume, useDecision } from "./actions";
import { type Drift, nodesOf } from "./proposal";

const ConflictDialog = lazy(() => import("./ConflictDialog"));

/** The answers to a pending change: Accept or Reject, and after drift Resume or Discard. */
export function Decision({ draft, turn }: { draft: Draft; turn: Turn }) {
  const { review, accept, reject, accepting, rejecting, blocked } = useDecision(draft, turn);
  if (review?.state === "drifted") return <DriftDecision drift={review} onDiscard={() => reject()} />;

  const all = review ? nodesOf(review.whole).length : 0;
  const part = review && review.ticked.length < all ? ` ${review.ticked.length} of ${all}` : "";
  return (
    <>
      <Button
        variant="primary"
        icon={Check}
        isDisabled={Boolean(blocked)}
        isPending={accepting}
        onPress={accept}
      >
        Accept{part}
      </Button>
      <RejectButton onReject={reject} isPending={rejecting} />
    </>
  );
}

/** Rejects a change, with a note if the user likes. */
export function RejectButton({ onReject, isPending }: { onReject(note: string): void; isPending: boolean }) {
  const [explaining, setExplaining] = useState(false);
  return (
    <>
      <Button isPending={isPending} onPress={() => setExplaining(true)}>
        Reject
      </Button>
      {explaining && <RejectDialog onReject={onReject} onClose={() => setExplaining(false)} />}
    </>
  );
}

function RejectDialog({ onReject, onClose }: { onReject: (note: string) => void; onClose: () => void }) {
  const [note, setNote] = useState("");
  const submit = () => {
    onReject(note);
    onClose();
  };
  return (
    <Dialog title="Reject this change?" onClose={onClose}>
      <DialogForm onSubmit={submit}>
        <TextField
          autoFocus
          label="What was wrong with it?"
          description="Optional. The note stays in the chat, and the copilot may read it."
          value={note}
          onChange={setNote}
        />
        <DialogActions>
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary">
            Reject
          </Button>
        </DialogActions>
      </DialogForm>
    </Dialog>
  );
}

function DriftDecision({ drift, onDiscard }: { drift: Drift; onDiscard: () => void }) {
  const [comparing, setComparing] = useState(false);
  const merge = useMutation({ mutationFn: resume, onSuccess: (merged) => setComparing(!merged) });
  return (
    <>
      <Button
        variant="primary"
        icon={GitMerge}
        isPending={merge.isPending}
        onPress={() => merge.mutate(drift)}
      >
        Resume
      </Button>
      <Button onPress={onDiscard}>Discard</Button>
      {comparing && (
        <Suspense>
          <ConflictDialog
            base={drift.base}
            facts={drift.facts}
            ours={{ label: "Your edit", files: drift.ours }}
            theirs={{ label: "The proposal", files: drift.theirs }}
            advice="To resume, undo your edit of these settings or make it agree with the proposal."
            onClose={() => setComparing(false)}
          >
            <Button onPress={onDiscard}>Discard the proposal</Button>
            <Button variant="primary" onPress={() => setComparing(false)}>
              Back to the pipeline
            </Button>
          </ConflictDialog>
        </Suspense>
      )}
    </>
  );
}
