import { useQuery } from "@tanstack/react-query";
import { Check, CircleAlert, CircleDashed, CircleStop } from "lucide-react";
import type { ReactNode } from "react";
import type { ReportedStep, Run } from "@/api/schema";
import { formatCount, formatDuration, formatNumber } from "@/core/format";
import { Badge, Loading, Notice } from "@/ui/Status";
import { ProblemText } from "./ProblemText";
import styles from "./Report.module.css";
import { completeReportQuery, reportQuery } from "./runs";
import { Unanswered } from "./Unanswered";

const statuses = {
  done: { word: "Done", tone: "success", icon: Check },
  failed: { word: "Failed", tone: "danger", icon: CircleAlert },
  unfinished: { word: "Not finished", tone: "neutral", icon: CircleStop },
  unused: { word: "Not needed", tone: "neutral", icon: CircleDashed },
} as const;

const lacksRows = ({ status, outputs }: ReportedStep) =>
  status === "done" && outputs.some(({ rows }) => rows < 0);

interface Props {
  run: Run;
  remedies?: ReactNode;
  /** Offered where the steps have no times of their own. */
  children?: ReactNode;
}

/** Status, rows and time for each step. Rows that the run did not count are counted when this opens. */
export function RunReport({ run, remedies, children }: Props) {
  const recorded = useQuery(reportQuery(run));
  const completed = useQuery({
    ...completeReportQuery(run),
    enabled: recorded.data?.steps.some(lacksRows) ?? false,
  });
  if (recorded.error) return <Unanswered what="The report" query={recorded} />;
  const steps = (completed.data ?? recorded.data)?.steps;
  if (!steps) return <Loading>Loading the report…</Loading>;

  const slowest = Math.max(...steps.map(({ seconds }) => seconds ?? 0));
  const time = (seconds: number) => formatDuration(seconds * 1000);
  function timeOf({ seconds, stage }: ReportedStep) {
    if (seconds !== undefined) return time(seconds);
    const shared = run.stages.findLast(({ name }) => name === stage);
    const together = steps?.filter((other) => other.stage === stage).length ?? 0;
    if (!shared) return "";
    return together > 1 ? `${time(shared.seconds)} for ${together} steps together` : time(shared.seconds);
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
    <section className={styles.report} aria-label="Report" tabIndex={0}>
      {run.status === "failed" && (
        <Notice tone="danger" actions={run.problem && remedies}>
          {run.problem ? (
            <ProblemText problem={run.problem} />
          ) : (
            run.error?.message.map(({ text }) => text).join("")
          )}
        </Notice>
      )}
      {steps.length > 0 && (
        <table aria-label="Steps">
          <thead>
            <tr>
              <th>Step</th>
              <th>Status</th>
              <th data-numeric>Rows</th>
              <th>Time</th>
            </tr>
          </thead>
          <tbody>
            {steps.map((step) => {
              const { word, ...look } = statuses[step.status];
              return (
                <tr key={step.node}>
                  <th scope="row" className={styles.wide}>
                    {step.name} <code className="muted">{`${step.step.op} ${step.gist}`}</code>
                  </th>
                  <td>
                    <Badge {...look}>{word}</Badge>
                  </td>
                  <td data-numeric>
                    {step.status === "done" &&
                      step.outputs
                        .map(({ rows }) =>
                          rows >= 0 ? formatNumber(rows) : completed.isFetching ? "…" : "?",
                        )
                        .join(" / ")}
                  </td>
                  <td>
                    {step.seconds !== undefined && (
                      <span
                        className={styles.share}
                        style={{ backgroundSize: `${(100 * step.seconds) / slowest}% 100%` }}
                      />
                    )}
                    {timeOf(step)}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      )}
      <footer>
        {steps.length === 0 && <p>This run has no record of its steps.</p>}
        {!completed.isFetching && steps.some(lacksRows) && (
          <p>
            A “?” could not be counted afterwards:{" "}
            {completed.error?.message ??
              "the step’s files have changed since the run, or it depends on the time."}
          </p>
        )}
        {run.written?.map(({ connection, path, rows }) => (
          <p key={`${connection} ${path}`}>
            Saved {path}
            {connection && ` to ${connection}`} ({formatCount(rows, "row")}).
          </p>
        ))}
        <p>
          Stages: {run.stages.map(({ name, seconds }) => `${name} ${time(seconds)}`).join(" · ") || "none"}
        </p>
        {run.profiled ? (
          <p>The steps ran one at a time, each storing all its rows, which is slower than a plain run.</p>
        ) : (
          <p>
            The steps of a stage run together, in one query, so they have no times of their own.
            {children}
          </p>
        )}
      </footer>
    </section>
  );
}
