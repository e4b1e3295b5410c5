import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleAlert, CircleCheck, CircleStop, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Label, ProgressBar } from "react-aria-components";
import type { Progress, Run } from "@/api/schema";
import { formatCount } from "@/core/format";
import { Empty, Loading } from "@/ui/Status";
import { ProblemText } from "./ProblemText";
import styles from "./Results.module.css";
import { rowsQuery } from "./runs";
import { Table } from "./Table";

interface Props {
  run?: Run | null;
  /** What can be done about a failure. */
  remedies: ReactNode;
}

export function LastRun({ run, remedies }: Props) {
  if (!run) {
    return (
      <Empty icon={Play} title="Not run yet">
        A run saves the pipeline’s files and keeps its result, for you to download.
      </Empty>
    );
  }
  switch (run.status) {
    case "running":
      return <Running progress={run.progress} />;
    case "succeeded":
      return <Result key={run.id} run={run} />;
    case "cancelled":
      return (
        <Empty icon={CircleStop} title="The run was cancelled">
          Nothing was saved.
        </Empty>
      );
    default:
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
}

function Running({ progress }: { progress?: Progress }) {
  const fraction = progress?.fraction ?? -1;
  return (
    <ProgressBar className={styles.progress} value={fraction} maxValue={1} isIndeterminate={fraction < 0}>
      {({ percentage, valueText }) => (
        <>
          <Label>Running{progress?.stage && `: ${progress.stage}`}</Label>
          <span className="muted">{valueText}</span>
          <div className={styles.track}>
            <div data-unknown={fraction < 0} style={{ width: `${percentage ?? 30}%` }} />
          </div>
        </>
      )}
    </ProgressBar>
  );
}

function Result({ run }: { run: Run }) {
  const [offset, setOffset] = useState(0);
  const rows = useQuery({
    ...rowsQuery(run, offset),
    enabled: Boolean(run.result),
    placeholderData: keepPreviousData,
  });
  const written = run.written?.map(({ path, rows }) => `${path} (${formatCount(rows, "row")})`).join(", ");
  const note = written && `Saved ${written}`;
  if (!run.result) {
    return (
      <Empty icon={CircleCheck} tone="success" title="The run finished">
        {note}
      </Empty>
    );
  }
  if (rows.error) {
    return (
      <Empty icon={CircleAlert} title="The rows could not be loaded">
        {rows.error.message}
      </Empty>
    );
  }
  if (!rows.data) return <Loading>Loading rows…</Loading>;
  return <Table label="Result" page={rows.data} onTurn={setOffset} note={note} />;
}
