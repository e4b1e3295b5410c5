import { CirclePause, Square } from "lucide-react";
import type { Turn } from "@/api/schema";
import { perform } from "@/core/actions/registry";
import type { Draft } from "@/core/draft/draft";
import { capitalised } from "@/core/format";
import { Button } from "@/ui/Button";
import { Spinner } from "@/ui/Status";
import { PausedActions, whyPaused } from "../chat/Paused";
import { doingOf } from "../chat/Progress";
import styles from "../review/Review.module.css";

/** Stands in for the closed chat while a turn is running or paused. */
export default function TurnBar({ draft, turn }: { draft: Draft; turn: Turn }) {
  const paused = turn.state === "paused";
  return (
    <section className={styles.bar} data-tone={paused ? "warning" : "accent"} aria-label="Copilot’s progress">
      {paused ? <CirclePause /> : <Spinner />}
      <strong>{paused ? "Paused" : "The copilot is working"}</strong>
      <span className="truncate spacer" role="status">
        {paused ? whyPaused : capitalised(turn.activity?.at(-1) ?? doingOf(turn))}
      </span>
      {paused ? (
        <PausedActions draft={draft} turn={turn} />
      ) : (
        <Button icon={Square} onPress={() => perform("copilot.stop")}>
          Stop
        </Button>
      )}
    </section>
  );
}
