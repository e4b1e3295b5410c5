import type { UseQueryResult } from "@tanstack/react-query";
import type { Run } from "@/api/schema";
import { formatDuration, formatNumber } from "@/core/format";
import { Button } from "@/ui/Button";
import { Loading } from "@/ui/Status";
import styles from "./Report.module.css";
import { RunStatus, startOf, VersionLink } from "./RunSummary";
import { Unanswered } from "./Unanswered";

interface Props {
  query: UseQueryResult<Run[]>;
  shown: Run;
  onPick: (run: Run) => void;
}

export function RunHistory({ query, shown, onPick }: Props) {
  if (query.error) return <Unanswered what="The runs" query={query} />;
  if (!query.data) return <Loading>Loading the runs…</Loading>;
  return (
    <div className={styles.report}>
      <table aria-label="Runs">
        <thead>
          <tr>
            <th>Started</th>
            <th>Status</th>
            <th>Ran</th>
            <th data-numeric>Rows</th>
            <th data-numeric>Time</th>
            <th>Saved</th>
          </tr>
        </thead>
        <tbody>
          {query.data.map((run) => (
            <tr key={run.id} aria-current={run.id === shown.id}>
              <td>
                <Button variant="quiet" onPress={() => onPick(run)}>
                  {startOf(run)}
                </Button>
              </td>
              <td>
                <RunStatus run={run} />
              </td>
              <td>
                <VersionLink run={run} />
              </td>
              <td data-numeric>
                {run.result?.expired && <span className="muted">no longer kept · </span>}
                {run.result && formatNumber(run.result.rows)}
              </td>
              <td data-numeric>{run.status !== "running" && formatDuration(run.seconds * 1000)}</td>
              <td className={styles.wide}>{run.written?.map(({ path }) => path).join(", ")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
