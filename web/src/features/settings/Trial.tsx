import { FlaskConical, Square } from "lucide-react";
import { useState } from "react";
import type { Attempt, ModelInfo, Score } from "@/api/schema";
import { formatCount, formatDuration, formatNumber } from "@/core/format";
import { Button } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { ProgressBar } from "@/ui/ProgressBar";
import { Segmented } from "@/ui/Segmented";
import { Badge, Notice, type Tone } from "@/ui/Status";
import styles from "./Settings.module.css";
import { startTrial, type TaskKind, taskKinds, useTrials } from "./trials";

const verdicts: Record<Attempt["verdict"], { title: string; tone: Tone }> = {
  right: { title: "Right", tone: "success" },
  wrong: { title: "Wrong", tone: "danger" },
  declined: { title: "Declined", tone: "warning" },
  failed: { title: "Failed", tone: "neutral" },
};

/** Scores a model on the bundled tasks. */
export function Trial({ model }: { model: ModelInfo }) {
  const { kind = "pipeline", score, error, stop } = useTrials((all) => all[model.id]) ?? {};
  const [chosen, choose] = useState<TaskKind>(kind);
  const done = score?.attempts?.length ?? 0;
  return (
    <>
      <div className={styles.row}>
        <Button
          icon={stop ? Square : FlaskConical}
          onPress={() => (stop ? stop() : startTrial(model.id, chosen))}
        >
          {stop ? "Stop the test" : "Test this model"}
        </Button>
        {stop ? (
          <ProgressBar
            label={`Building ${kind}s`}
            value={done}
            max={score?.tasks ?? 0}
            detail={score && `${done} of ${score.tasks}`}
          />
        ) : (
          <Segmented label="What to test it on" options={taskKinds} value={chosen} onChange={choose} />
        )}
      </div>
      <p className={styles.hint}>
        Runs sample tasks, on none of your data. A provider charges for their tokens.
        {chosen !== "pipeline" && " The code that the model writes is run on this server, as any script is."}
      </p>
      {error && <Notice tone="danger">{error}</Notice>}
      {score && (done > 0 || score.skipped) && (
        <Results score={score} isCutShort={!stop && done < score.tasks} />
      )}
    </>
  );
}

function Results({
  score: { attempts, usage, seconds, ...score },
  isCutShort,
}: {
  score: Score;
  isCutShort: boolean;
}) {
  const figures = {
    Right: `${score.verdicts.right ?? 0} of ${attempts.length}`,
    Rounds: formatNumber(usage.rounds),
    Tokens: usage.input_tokens ? formatNumber(usage.input_tokens + usage.output_tokens) : "Not counted",
    Time: formatDuration(1000 * seconds),
  };
  return (
    <>
      <dl className={styles.figures}>
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      {isCutShort && (
        <p className={styles.hint}>
          Ended early, with {formatCount(score.tasks - attempts.length, "task")} untried.
        </p>
      )}
      {score.skipped && (
        <p className={styles.hint}>
          Left out {formatCount(score.skipped.length, "task")}: {[...new Set(score.skipped)].join("; ")}
        </p>
      )}
      <Disclosure title="Each task">
        <ul className={styles.attempts}>
          {attempts.map(({ request, verdict, message }) => (
            <li key={request}>
              <Badge tone={verdicts[verdict].tone}>{verdicts[verdict].title}</Badge>
              <div>
                {request}
                {message && verdict !== "right" && <p className={styles.hint}>{message}</p>}
              </div>
            </li>
          ))}
        </ul>
      </Disclosure>
    </>
  );
}
