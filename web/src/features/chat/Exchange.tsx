import { BookOpen, ChartColumn, MessageCircle, Shuffle } from "lucide-react";
import { memo } from "react";
import type { Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import { showReader } from "../assists/reader";
import { Answer } from "./Answer";
import { Change } from "./Change";
import styles from "./Chat.module.css";
import { useAnswerInstead } from "./control";
import { HandOver } from "./HandOver";
import { Mishap } from "./Mishap";
import { PausedActions, whyPaused } from "./Paused";
import { Activity, Doing } from "./Progress";
import { Request } from "./Request";
import { ToolCalls } from "./ToolCalls";
import { isActive } from "./transcript";
import { Usage } from "./Usage";
import { Workings } from "./Workings";

export interface ExchangeProps {
  draft: Draft;
  turn: Turn;
  isLast: boolean;
}

/** A request and what came of it. */
export const Exchange = memo(function Exchange(props: ExchangeProps) {
  const { turn } = props;
  return (
    <article
      className={styles.exchange}
      aria-busy={turn.state === "running" && !turn.calls?.at(-1)?.question}
    >
      <Request turn={turn} />
      {turn.routing?.chosen === "agent" && <Switched {...props} />}
      {turn.routing?.by === "fallback" && <p className="muted">{turn.routing.reason}</p>}
      <Workings turn={turn} />
      <Activity turn={turn} />
      <ToolCalls turn={turn} />
      {turn.mode !== "document" && <Answer turn={turn} />}
      <Reader turn={turn} />
      <Outcome {...props} />
      {!isActive(turn) && <Usage turn={turn} />}
    </article>
  );
});

function Outcome(props: ExchangeProps) {
  const { draft, turn, isLast } = props;
  switch (turn.state) {
    case "running":
      return <Running turn={turn} />;
    case "paused":
      return (
        <Notice tone="warning" actions={<PausedActions draft={draft} turn={turn} />}>
          {whyPaused}
        </Notice>
      );
    case "answered":
      return isLast && turn.mode === "diagnose" && <HandOver draft={draft} turn={turn} />;
    case "pending":
    case "accepted":
    case "dismissed":
    case "applied":
    case "reverted":
      return <Change {...props} />;
    default:
      return <Mishap {...props} />;
  }
}

/** Says why Auto gave a message to the agent, and offers to undo that. */
function Switched({ draft, turn, isLast }: ExchangeProps) {
  const answerInstead = useAnswerInstead(draft, turn);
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
  if (calls?.at(-1)?.question) return null;
  const writesCode =
    ["build", "command", "regenerate"].includes(mode) || (mode === "agent" && partial && !html);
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

/** Opens what needs more width than the chat has. */
function Reader({ turn: { id, mode, html } }: { turn: Turn }) {
  if (mode !== "lineage" && !(mode === "document" && html)) return null;
  return (
    <div className={styles.actions}>
      <Button icon={mode === "lineage" ? ChartColumn : BookOpen} onPress={() => showReader(mode, id)}>
        {mode === "lineage" ? "Show the step times" : "Read the documentation"}
      </Button>
    </div>
  );
}
