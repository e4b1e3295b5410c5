import { lazy, Suspense, useState } from "react";
import type { Turn } from "@/api/schema";
import { formatCount, formatNumber } from "@/core/format";
import { CopyButton } from "@/ui/CopyButton";
import { variants } from "../settings/preferences";
import styles from "./Chat.module.css";

const SentDialog = lazy(() => import("./SentDialog"));

/** Which model answered, what that cost, and the way to what it was sent. */
export function Usage({ turn }: { turn: Turn }) {
  const [open, setOpen] = useState(false);
  const { rounds, input_tokens, output_tokens } = turn.usage;
  const tokens = input_tokens + output_tokens > 0;
  return (
    <div className={styles.usage}>
      {turn.text && turn.html && <CopyButton label="Copy the answer" text={turn.text} />}
      <span className="spacer" title={turn.model}>
        {turn.variant && `${variants[turn.variant].title} · `}
        {formatCount(rounds, "round")}
        {tokens && ` · ${formatNumber(input_tokens)} tokens in, ${formatNumber(output_tokens)} out`}
      </span>
      <button type="button" onClick={() => setOpen(true)}>
        What was sent
      </button>
      <Suspense>{open && <SentDialog turn={turn} onClose={() => setOpen(false)} />}</Suspense>
    </div>
  );
}
