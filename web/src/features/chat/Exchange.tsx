import { Check, RotateCw, Settings2, X } from "lucide-react";
import { memo } from "react";
import type { Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { Button } from "@/ui/Button";
import { CodeBlock } from "@/ui/CodeBlock";
import { Disclosure } from "@/ui/Disclosure";
import { Badge, Notice, Spinner } from "@/ui/Status";
import { Decision } from "../review/Decision";
import { showModelSettings } from "../settings/queries";
import { fetchAttachment } from "./attachments";
import styles from "./Chat.module.css";
import { imageUrls, useAsk } from "./queries";
import { Request } from "./Request";
import { Usage } from "./Usage";
import { Workings } from "./Workings";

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
      <Request turn={turn} />
      <Workings turn={turn} />
      <Reply {...props} />
      {turn.state !== "running" && <Usage turn={turn} />}
    </article>
  );
});

function Reply(props: Props) {
  switch (props.turn.state) {
    case "running":
      return <Streaming turn={props.turn} />;
    case "pending":
    case "accepted":
    case "dismissed":
      return <Proposal {...props} />;
    default:
      return <NoProposal {...props} />;
  }
}

/** The reply streams into a window of a fixed size, so that nothing around it moves. */
function Streaming({ turn }: { turn: Turn }) {
  const { partial: text, reasoning } = turn;
  const doing = text ? "Writing steps…" : reasoning ? "Thinking…" : "Waiting for the model…";
  return (
    <div className={styles.card}>
      <p className={styles.working}>
        <Spinner /> {doing}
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
      {turn.note && <p className="muted">Your note: {turn.note}</p>}
    </div>
  );
}

function NoProposal({ draft, turn, isLast }: Props) {
  const ask = useAsk(draft);
  const { state, request, fix_run, shared_error, message, code, line } = turn;
  const failed = state === "failed";
  async function retry() {
    const images = await Promise.all(imageUrls(turn).map(fetchAttachment));
    ask.mutate({ request, fix_run, share_error: Boolean(shared_error), images });
  }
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
