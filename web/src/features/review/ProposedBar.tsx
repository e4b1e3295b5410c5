import { GitCompareArrows, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Turn } from "@/api/schema";
import { Segmented } from "@/ui/Segmented";
import { advance, useProgress } from "./progress";
import styles from "./Review.module.css";

interface Props {
  turn: Turn;
  /** The draft has moved away from it. */
  outdated: boolean;
  detail: string;
  /** The answers to it. */
  children: ReactNode;
}

/** Stands above a canvas for as long as a change is pending, and switches between the two versions. */
export function ProposedBar({ turn, outdated, detail, children }: Props) {
  const { setAside } = useProgress(turn);
  return (
    <section className={styles.bar} data-tone={outdated ? "warning" : "accent"} aria-label="Proposed change">
      {outdated ? <TriangleAlert /> : <GitCompareArrows />}
      <strong>{outdated ? "The proposal is out of date" : "Proposed change"}</strong>
      <span className="truncate spacer" title={detail} role="status">
        {detail}
      </span>
      {!outdated && (
        <Segmented
          label="Version"
          options={{ current: "Current", proposed: "Proposed" }}
          value={setAside ? "current" : "proposed"}
          onChange={(version) => advance(turn, { setAside: version === "current" })}
        />
      )}
      {children}
    </section>
  );
}
