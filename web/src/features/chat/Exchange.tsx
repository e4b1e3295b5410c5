import { MessageCircle, Shuffle } from "lucide-react";
import { memo } from "react";
import type { Turn } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import { Prose } from "../prose/Prose";
import { Change } from "./Change";
import styles from "./Chat.module.css";
import { useAnswerInstead } from "./control";
import { Interrupted, Mishap } from "./Mishap";
import { PausedActions, whyPaused } from "./Paused";
import { Activity, Doing } from "./Progress";
import { Request } from "./Request";
import { type TurnProps, useSubject } from "./subject";
import { ToolCalls } from "./ToolCalls";
import { isActive } from "./transcript";
import { Usage } from "./Usage";
import { Workings } from "./Workings";

/** A request and what came of it. */
export const Exchange = memo(function Exchange(props: TurnProps) {
  const { turn } = props;
  const { id, Cards, onStep } = useSubject();
  return (
    <article
      className={styles.exchange}
      aria-busy={turn.state === "running" && !turn.calls?.at(-1)?.question}
    >
      <Request turn={turn} />
      {turn.routing?.chosen === "agent" && <Switched {...props} />}
      {turn.routing?.by === "fallback" && <p className="muted">{turn.routing.reason}</p>}
      <Workings {...props} />
      <Activity turn={turn} />
      <ToolCalls turn={turn} />
      {turn.mode !== "document" && turn.html && <Prose html={turn.html} pipeline={id} onStep={onStep} />}
      {Cards && <Cards {...props} />}
      <Outcome {...props} />
      {!isActive(turn) && !(turn.job && turn.usage.rounds === 0) && <Usage turn={turn} />}
    </article>
  );
});

function Outcome(props: TurnProps) {
  const { turn } = props;
  const { draft } = useSubject();
  switch (turn.state) {
    case "running":
      return <Running turn={turn} />;
    case "paused":
      return (
        <Notice tone="warning" actions={<PausedActions draft={draft} turn={turn} />}>
          {whyPaused}
        </Notice>
      );
    case "interrupted":
      return <Interrupted turn={turn} />;
    case "answered":
      return turn.summary && <p className={styles.deeds}>{turn.summary}</p>;
    case "pending":
    case "accepted":
    case "dismissed":
    case "applied":
    case "reverted":
      return <Change turn={turn} />;
    default:
      return <Mishap {...props} />;
  }
}

/** Says why Auto gave a message to the agent, and offers to undo that. */
function Switched({ turn, isLast }: TurnProps) {
  const answerInstead = useAnswerInstead(useSubject().draft, turn);
  return (
    <div className={styles.switched} data-tone="accent">
      <Shuffle />
      <p>
        <strong>Switched to Agent.</strong> {turn.routing?.reason}
      </p>
      {isLast && turn.state !== "accepted" && (
        <Button
          icon={MessageCircle}
          isPending={answerInstead.isPending}
          onPress={() => answerInstead.mutate()}
        >
          Undo and just answer
        </Button>
      )}
    </div>
  );
}

/** Code streams into a window of a fixed size, so that nothing around it moves. */
function Running({ turn }: { turn: Turn }) {
  const { mode = "build", html, partial, calls } = turn;
  const { codeModes } = useSubject();
  if (calls?.at(-1)?.question || turn.searching) return null;
  const writesCode = codeModes?.includes(mode) || (mode === "agent" && partial && !html);
  if (!writesCode) return <Doing turn={turn} />;
  return (
    <div className={styles.card}>
      <Doing turn={turn} />
      <div className={styles.stream} aria-hidden>
        <pre>{partial}</pre>
      </div>
    </div>
  );
}
