import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleAlert, CircleCheck, CircleStop, Play, Sparkles, Timer } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Run } from "@/api/schema";
import { perform, useIsEnabled } from "@/core/actions/registry";
import { formatCount } from "@/core/format";
import { Button } from "@/ui/Button";
import { ProgressBar } from "@/ui/ProgressBar";
import { Segmented } from "@/ui/Segmented";
import { Empty } from "@/ui/Status";
import { useEditor } from "../editor/context";
import { ProblemText } from "./ProblemText";
import styles from "./Results.module.css";
import { Rows } from "./Rows";
import { RunHistory } from "./RunHistory";
import { RunReport } from "./RunReport";
import { RunSummary } from "./RunSummary";
import { type Inputs, rowsOf, runsQuery, useStartRun } from "./runs";

interface Props {
  name: string;
  last?: Run | null;
  outdated: boolean;
  inputs: Inputs;
  remedies: ReactNode;
}

const parts = { result: "Result", report: "Report", history: "History" };

/** The last run, or one that was picked from the history. */
export default function Runs(props: Props) {
  if (props.last) return <RunsFrom {...props} last={props.last} />;
  return (
    <Empty icon={Play} title="Not run yet">
      A run saves the pipeline’s files and keeps its result, for you to download.
    </Empty>
  );
}

function RunsFrom({ name, last, outdated, inputs, remedies }: Props & { last: Run }) {
  const [part, setPart] = useState<keyof typeof parts>("result");
  const canAsk = useIsEnabled("copilot.lineage");
  const [picked, setPicked] = useState<{ id: string; since: string }>();
  const history = useQuery({
    ...runsQuery(last),
    enabled: part === "history" || picked !== undefined,
    placeholderData: keepPreviousData,
  });
  const run =
    (picked?.since === last.id &&
      picked.id !== last.id &&
      history.data?.find(({ id }) => id === picked.id)) ||
    last;

  function pick({ id }: Run) {
    setPicked({ id, since: last.id });
    setPart("report");
  }

  return (
    <>
      <div className={styles.runBar}>
        <RunSummary run={run} name={name} outdated={run === last && outdated} earlier={run !== last}>
          <Segmented label="Part of the run" options={parts} value={part} onChange={setPart} />
          {canAsk && (
            <Button
              variant="quiet"
              icon={Sparkles}
              aria-label="Ask about the runs"
              onPress={() => perform("copilot.lineage")}
            >
              Ask
            </Button>
          )}
        </RunSummary>
      </div>
      {part === "history" && <RunHistory query={history} shown={run} onPick={pick} />}
      {part !== "history" && run.status === "running" && <Running run={run} />}
      {part === "result" && run.status !== "running" && (
        <Outcome key={run.id} run={run} remedies={run === last && remedies} />
      )}
      {part === "report" && run.status !== "running" && (
        <RunReport key={run.id} run={run} remedies={run === last && remedies}>
          <TimeEachStep inputs={inputs} />
        </RunReport>
      )}
    </>
  );
}

function TimeEachStep({ inputs }: { inputs: Inputs }) {
  const { open, version, reviewing } = useEditor();
  const start = useStartRun(open.draft, { profile: true });
  // A cluster runs the steps as one query.
  if (version?.engine) return null;
  return (
    <Button
      icon={Timer}
      isDisabled={reviewing}
      isPending={start.isPending}
      onPress={() => start.mutate(inputs)}
    >
      Run and time each step
    </Button>
  );
}

export function Running({ run: { progress } }: { run: Run }) {
  const fraction = progress?.fraction ?? -1;
  return (
    <div className={styles.progress}>
      <ProgressBar
        label={progress?.stage ? `Running: ${progress.stage}` : "Running"}
        value={fraction}
        max={fraction < 0 ? 0 : 1}
        detail={fraction < 0 ? undefined : `${Math.round(fraction * 100)}%`}
      />
    </div>
  );
}

export function Outcome({ run, remedies }: { run: Run; remedies?: ReactNode }) {
  if (run.status === "cancelled") {
    return (
      <Empty icon={CircleStop} title="The run was cancelled">
        {run.written?.length
          ? `Only ${run.written.map(({ path }) => path).join(", ")} was saved.`
          : "Nothing was saved."}
      </Empty>
    );
  }
  if (run.status !== "succeeded") {
    return (
      <Empty icon={CircleAlert} tone="danger" title="The run failed" actions={run.problem && remedies}>
        {run.problem ? (
          <ProblemText problem={run.problem} />
        ) : (
          run.error?.message.map(({ text }) => text).join("")
        )}
      </Empty>
    );
  }
  const written = run.written?.map(({ path, rows }) => `${path} (${formatCount(rows, "row")})`).join(", ");
  const note = written && `Saved ${written}`;
  if (run.result && !run.result.expired) return <Rows label="Result" source={rowsOf(run)} note={note} />;
  return (
    <Empty icon={CircleCheck} tone="success" title="The run finished">
      {run.result && `Its ${formatCount(run.result.rows, "row")} are no longer kept. `}
      {note}
    </Empty>
  );
}
