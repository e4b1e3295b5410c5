import { useQuery } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useState } from "react";
import type { Run } from "@/api/schema";
import { formatDuration } from "@/core/format";
import { Disclosure } from "@/ui/Disclosure";
import { Segmented } from "@/ui/Segmented";
import { Badge, Empty, Loading, Notice } from "@/ui/Status";
import { isRecord } from "../values/json";
import { ValueView } from "../values/ValueView";
import { LogView } from "./LogView";
import { isUnderWay, type RunStatus, runMarks } from "./marks";
import { type RunStep, stepQuery } from "./queries";
import styles from "./Runs.module.css";

export function StatusBadge({ status }: { status: RunStatus }) {
  const { tone, icon, word } = runMarks[status];
  return (
    <Badge tone={tone} icon={icon}>
      {word}
    </Badge>
  );
}

interface Outcome {
  status: RunStatus;
  milliseconds?: number;
  value: unknown;
  failure?: { name?: unknown; message?: unknown; stack?: unknown };
  reason?: string;
}

/** What an editor offers under an error. */
export const Remedies = createContext<ReactNode>(undefined);

/** How a run or a step ended, or that it has not. */
function Result({
  status,
  milliseconds,
  value,
  failure,
  reason,
  children,
}: Outcome & { children?: ReactNode }) {
  const heading = (
    <>
      {children}
      <span role="status">
        <StatusBadge status={status} />
      </span>
      {!isUnderWay(status) && milliseconds !== undefined && (
        <span className="muted">{formatDuration(milliseconds)}</span>
      )}
    </>
  );
  if (!failure && value !== undefined) {
    return (
      <ValueView label="Result" value={value}>
        {heading}
      </ValueView>
    );
  }
  return (
    <div className={styles.pane}>
      <div className={styles.bar}>{heading}</div>
      {failure && status !== "cancelled" ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        <section className={styles.failure} aria-label="Error" tabIndex={0}>
          <Notice tone="danger">{[failure.name, failure.message].filter(Boolean).join(": ")}</Notice>
          {use(Remedies)}
          {typeof failure.stack === "string" && failure.stack && (
            <Disclosure title="Where it happened" defaultExpanded>
              <pre>{failure.stack}</pre>
            </Disclosure>
          )}
        </section>
      ) : (
        <Empty icon={runMarks[status].icon} title={isUnderWay(status) ? "No result yet" : "No result"}>
          {reason}
        </Empty>
      )}
    </div>
  );
}

/** A run's result or error. The children go first in its bar. */
export function RunResult({ run, children }: { run: Run; children?: ReactNode }) {
  const thrown =
    run.status === "failed" && isRecord(run.value) && isRecord(run.value.error) ? run.value.error : undefined;
  const value = run.value ?? (run.status === "succeeded" ? null : undefined);
  return (
    <Result
      status={run.status as RunStatus}
      milliseconds={run.seconds * 1000}
      value={value}
      failure={thrown ?? (run.error && { message: run.error.message.map(({ text }) => text).join("") })}
      reason={run.reason}
    >
      {children}
    </Result>
  );
}

/** Puts a result beside its log where there is room, and else above it. */
function WithLog({
  result,
  heading = <h2>Log</h2>,
  children,
}: {
  result: ReactNode;
  heading?: ReactNode;
  children: ReactNode;
}) {
  return (
    <div className={styles.room}>
      <div className={styles.pair}>
        {result}
        <div className={styles.pane}>
          <div className={styles.bar}>{heading}</div>
          {children}
        </div>
      </div>
    </div>
  );
}

export function ScriptOutput({ run }: { run: Run }) {
  return (
    <WithLog result={<RunResult run={run} />}>
      <LogView run={run.id} />
    </WithLog>
  );
}

const sides = { log: "Log", inputs: "Inputs" };

/** The result, log and inputs of one step of a workflow's run. */
export function StepOutput({ run, step }: { run: string; step: RunStep }) {
  const { data, error } = useQuery(stepQuery(run, step));
  const [side, setSide] = useState<keyof typeof sides>("log");
  const milliseconds = step.ended ? Date.parse(step.ended) - Date.parse(step.started) : undefined;
  const value = data?.result ?? (step.status === "succeeded" ? null : undefined);
  const result = data ? (
    <Result {...{ milliseconds, value }} status={step.status} failure={data.error}>
      <h2 className="truncate">{step.key}</h2>
    </Result>
  ) : (
    <div className={styles.pane}>
      {error ? <Notice tone="danger">{error.message}</Notice> : <Loading>Loading…</Loading>}
    </div>
  );
  return (
    <WithLog
      result={result}
      heading={<Segmented label="Show" options={sides} value={side} onChange={setSide} />}
    >
      {side === "log" ? (
        <LogView run={run} step={step.key} />
      ) : (
        <ValueView label="Inputs" value={data?.args ?? {}} />
      )}
    </WithLog>
  );
}
