import { Check, Eye, RotateCw, Settings2, X } from "lucide-react";
import { memo, useState } from "react";
import type { Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { formatCount, formatNumber } from "@/core/format";
import { Button } from "@/ui/Button";
import { CodeBlock } from "@/ui/CodeBlock";
import { Disclosure } from "@/ui/Disclosure";
import { Badge, Notice, Spinner } from "@/ui/Status";
import { showModelSettings } from "../settings/queries";
import styles from "./Chat.module.css";
import { Decision } from "./Decision";
import { useAsk } from "./queries";
import { SentDialog } from "./SentDialog";

interface Props {
  draft: Draft;
  turn: Turn;
  isLast: boolean;
}

/** A request and what came of it. */
export const Exchange = memo(function Exchange(props: Props) {
  const { turn } = props;
  return (
    <article className={styles.exchange}>
      <div className={styles.request}>
        {turn.request}
        {turn.shared_error && (
          <p className={styles.shared}>
            <Eye />
            You shared: {turn.shared_error}
          </p>
        )}
      </div>
      <Reply {...props} />
      {turn.state !== "running" && <Usage turn={turn} />}
    </article>
  );
});

function Reply(props: Props) {
  switch (props.turn.state) {
    case "running":
      return <Streaming text={props.turn.partial} />;
    case "pending":
    case "accepted":
    case "dismissed":
      return <Proposal {...props} />;
    default:
      return <NoProposal {...props} />;
  }
}

/** The reply streams into a window of a fixed size, so that nothing around it moves. */
function Streaming({ text }: { text?: string }) {
  return (
    <div className={styles.card}>
      <p className={styles.working}>
        <Spinner /> {text ? "Writing steps…" : "Waiting for the model…"}
      </p>
      <div className={styles.stream} aria-hidden>
        <pre>{text}</pre>
      </div>
    </div>
  );
}

function Proposal({ draft, turn }: Props) {
  return (
    <div className={styles.card} data-pending={turn.state === "pending"}>
      <p className={styles.summary}>{turn.summary}</p>
      {turn.assumptions && (
        <div>
          <h3 className={styles.label}>Assumptions</h3>
          <ul className={styles.assumptions}>
            {[...new Set(turn.assumptions)].map((assumption) => (
              <li key={assumption}>{assumption}</li>
            ))}
          </ul>
        </div>
      )}
      <Disclosure title="Generated code">
        <CodeBlock label="Generated code" text={turn.code ?? ""} />
      </Disclosure>
      <div className={styles.actions}>
        {turn.state === "pending" && <Decision draft={draft} turn={turn} />}
        {turn.state === "accepted" && (
          <Badge tone="success" icon={Check}>
            Added to canvas
          </Badge>
        )}
        {turn.state === "dismissed" && (
          <Badge tone="neutral" icon={X}>
            Dismissed
          </Badge>
        )}
      </div>
    </div>
  );
}

function NoProposal({ draft, turn, isLast }: Props) {
  const ask = useAsk(draft);
  const { state, request, fix_run, shared_error, message, code, line } = turn;
  const failed = state === "failed";
  const retry = () => ask.mutate({ request, fix_run, share_error: Boolean(shared_error) });
  return (
    <>
      <Notice tone={failed ? "danger" : state === "declined" ? "warning" : "neutral"}>{message}</Notice>
      {code && (
        <>
          <h3 className={styles.label}>The model’s code{line ? `, at line ${line}` : null}</h3>
          <CodeBlock label="The model’s code" text={code} faultyLine={line} />
        </>
      )}
      {isLast && (failed || state === "stopped") && (
        <div className={styles.actions}>
          <Button icon={RotateCw} isPending={ask.isPending} onPress={retry}>
            Try again
          </Button>
          {failed && (
            <Button variant="quiet" icon={Settings2} onPress={showModelSettings}>
              Model settings
            </Button>
          )}
        </div>
      )}
    </>
  );
}

function Usage({ turn }: { turn: Turn }) {
  const [open, setOpen] = useState(false);
  const { rounds, input_tokens, output_tokens } = turn.usage;
  const tokens = input_tokens + output_tokens > 0;
  return (
    <div className={styles.usage}>
      <span title={turn.model}>
        {formatCount(rounds, "round")}
        {tokens && ` · ${formatNumber(input_tokens)} tokens in, ${formatNumber(output_tokens)} out`}
      </span>
      <button type="button" onClick={() => setOpen(true)}>
        What was sent
      </button>
      {open && <SentDialog turn={turn} onClose={() => setOpen(false)} />}
    </div>
  );
}
