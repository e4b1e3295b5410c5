import { useQuery } from "@tanstack/react-query";
import { Rocket } from "lucide-react";
import { useState } from "react";
import type { Summary } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Dialog, DialogActions, DialogForm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Loading, Notice } from "@/ui/Status";
import styles from "./Deploy.module.css";
import { reviewQuery, useDeploy } from "./queries";
import { ReviewView } from "./ReviewView";

/** Deploys one draft, once the user has seen what that changes. */
export function DeployDialog({ item, onClose }: { item: Summary; onClose: () => void }) {
  const { data: review, error, isFetching } = useQuery(reviewQuery("drafts", item.id));
  const [message, setMessage] = useState("");
  const deploy = useDeploy();
  const ready = review && !review.conflicts && review.change !== "kept";
  function send(allow_problems: boolean) {
    if (!ready || deploy.isPending) return;
    deploy.mutate(
      { items: [{ id: item.id, version: review.version }], message, allow_problems },
      { onSuccess: onClose },
    );
  }
  const anyway = deploy.hasProblems && <Button onPress={() => send(true)}>Deploy anyway</Button>;
  return (
    <Dialog title={`Deploy ${item.path}`} size="large" onClose={onClose}>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {!review && isFetching && <Loading>Comparing…</Loading>}
      {review && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        <section className={styles.changes} aria-label="Changes" tabIndex={0}>
          <ReviewView source="drafts" review={review} />
        </section>
      )}
      {deploy.error && (
        <Notice tone="danger" actions={anyway}>
          {deploy.error.message}
        </Notice>
      )}
      <DialogForm onSubmit={() => send(false)}>
        <TextField
          label="Note"
          placeholder="Why, in a few words (optional)"
          autoFocus
          maxLength={500}
          value={message}
          onChange={setMessage}
        />
        <DialogActions>
          <Button onPress={onClose}>Cancel</Button>
          <Button
            type="submit"
            variant="primary"
            icon={Rocket}
            isDisabled={!ready}
            isPending={deploy.isPending}
          >
            Deploy v{(review?.release ?? item.release ?? 0) + 1}
          </Button>
        </DialogActions>
      </DialogForm>
    </Dialog>
  );
}
