import { useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Resolution, Review } from "@/api/schema";
import { inItem } from "@/core/draft/drafts";
import { capitalised } from "@/core/format";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import type { Source } from "../items/kinds";
import { refreshItems } from "../items/queries";
import { Changes } from "./Changes";
import { Conflicts } from "./Conflicts";

/** What deploying one item would change, or else the conflicts that stand in its way. */
export function ReviewView({ source, review }: { source: Source; review: Review }) {
  const { id, release, version } = review;
  const resolve = useMutation({
    mutationFn: (how: Resolution) =>
      unwrap(
        api.POST("/api/compare/{item}/resolve", {
          ...inItem(id),
          body: { source, release, version, ...how },
        }),
      ),
    onSettled: refreshItems,
  });
  if (review.conflicts)
    return <Conflicts key={`${id} ${release} ${version}`} review={review} onResolve={resolve.mutate} />;
  const update = (
    <Button onPress={() => resolve.mutate({})}>Update {source === "fork" ? "the fork" : "my draft"}</Button>
  );
  return (
    <>
      {review.stale && (
        <Notice tone="accent" actions={update}>
          v{release} was deployed after this change began. The two merge cleanly, and deploying keeps both.
        </Notice>
      )}
      <p>
        {review.old_path && `Moves from “${review.old_path}”. `}
        {review.change !== "renamed" && capitalised(review.summary)}
      </p>
      <Changes kind={review.kind} before={review.deployed} after={review.own} diff={review.diff} />
    </>
  );
}
