import { queryOptions, skipToken, useMutation } from "@tanstack/react-query";
import { Check, GitCompare } from "lucide-react";
import type { Diff, Graph } from "@/api/schema";
import type { Files } from "@/core/draft/files";
import type { Kept, LocalPipeline } from "@/core/draft/local";
import { capitalised, formatCount } from "@/core/format";
import { lang } from "@/core/lang/client";
import { Button } from "@/ui/Button";
import { Badge, toneIcons } from "@/ui/Status";
import { DiffView } from "../review/DiffView";
import styles from "./Lite.module.css";

async function compare(before: Files, other: Kept, known: Kept["facts"]) {
  const [after, facts] = [
    { ...before, ...other.files },
    { ...known, ...other.facts },
  ];
  const [{ diff, graph, new_errors }, checked] = await Promise.all([
    lang.diff({ before, after, facts }),
    lang.check({ files: after, facts }),
  ]);
  return { ...checked, files: after, facts, graph, review: { diff, before }, new_errors };
}

/** The other version, drawn as a change to the one that is open. */
export const comparisonQuery = (before: Files | undefined, other: Kept | undefined, facts: Kept["facts"]) =>
  queryOptions({
    queryKey: ["comparison", other && before, other],
    queryFn: before && other ? () => compare(before, other, facts) : skipToken,
  });

interface Props {
  pipeline: LocalPipeline;
  compared: Awaited<ReturnType<typeof compare>>;
  onClose(): void;
}

export function ComparisonBar({ pipeline, compared, onClose }: Props) {
  const { files, facts, review, new_errors } = compared;
  const take = useMutation({
    mutationFn: () => pipeline.replace({ path: pipeline.draft.state.item.path, files, facts }),
    onSuccess: onClose,
  });
  return (
    <section className={styles.comparing} data-tone="accent" aria-label="Comparison">
      <GitCompare />
      <strong>The newer version</strong>
      <span className="truncate spacer">{capitalised(review.diff.summary)}</span>
      {new_errors.length > 0 && (
        <Badge tone="danger" icon={toneIcons.danger}>
          {formatCount(new_errors.length, "new error")}
        </Badge>
      )}
      <Button onPress={onClose}>Keep mine</Button>
      <Button variant="primary" icon={Check} onPress={() => take.mutate()}>
        Take this version
      </Button>
    </section>
  );
}

export function Changes({ diff, graph }: { diff: Diff; graph?: Graph }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must be able to do that
    <section className={styles.changes} aria-label="Changes" tabIndex={0}>
      <DiffView diff={diff} graph={graph} />
    </section>
  );
}
