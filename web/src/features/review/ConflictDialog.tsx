import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Item } from "@/api/schema";
import type { Files } from "@/core/draft/files";
import { capitalised } from "@/core/format";
import { lang } from "@/core/lang/client";
import { Dialog, DialogActions } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { Loading, Notice } from "@/ui/Status";
import { CodeDiff } from "./CodeDiff";
import styles from "./Diff.module.css";
import { Sides } from "./StepChange";

interface Side {
  label: string;
  files: Files;
}

interface Props {
  base: Files;
  /** With them, an error that needs both edits counts as a conflict. */
  facts: Item["facts"];
  ours: Side;
  theirs: Side;
  /** What the user can do about it, and the buttons that do so. */
  advice: string;
  children: ReactNode;
  onClose: () => void;
}

/** Two edits of one version that cannot both be kept, side by side. */
export default function ConflictDialog({ base, facts, ours, theirs, advice, children, onClose }: Props) {
  const { data, error } = useQuery({
    queryKey: ["conflict", base, ours, theirs],
    async queryFn() {
      const sides = { base, ours: ours.files, theirs: theirs.files };
      const isWorkflow = "flow.yaml" in base;
      const { conflicts } = await (isWorkflow ? lang.workflow_merge(sides) : lang.merge({ ...sides, facts }));
      const describe = async ({ label, files }: Side) => ({
        label,
        ...(await lang[isWorkflow ? "workflow_diff" : "diff"]({ before: base, after: files })),
      });
      return { conflicts, edits: await Promise.all([ours, theirs].map(describe)) };
    },
    gcTime: 0,
  });
  return (
    <Dialog title="These edits conflict" size="large" onClose={onClose}>
      <p className="muted">Nothing has been overwritten. {advice}</p>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {!data && !error && <Loading>Comparing…</Loading>}
      {data?.conflicts.map((conflict) => (
        <section key={JSON.stringify(conflict)} className={styles.step}>
          <strong>{capitalised(conflict.message)}</strong>
          {(conflict.ours || conflict.theirs) && (
            <Sides
              sides={[
                { label: "It was", code: conflict.base, tone: "neutral" },
                { label: ours.label, code: conflict.ours, tone: "accent" },
                { label: theirs.label, code: conflict.theirs, tone: "warning" },
              ]}
            />
          )}
        </section>
      ))}
      <div>
        {data?.edits.map(({ label, diff }) => (
          <Disclosure key={label} title={`${label}: ${diff.summary}`}>
            <CodeDiff lines={diff.lines} label={label} />
          </Disclosure>
        ))}
      </div>
      <DialogActions>{children}</DialogActions>
    </Dialog>
  );
}
