import type { LucideIcon } from "lucide-react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { operations, RunSummary } from "@/api/schema";
import { formatDuration } from "@/core/format";
import { runEvents, useRefetchOn } from "@/core/useRefetchOn";
import { ListTable, When } from "../admin/ListTable";
import { type Listing, usePaged } from "../admin/paged";
import { type Kind, kinds } from "../items/kinds";
import { Name } from "../items/Name";
import { querySerializer } from "../items/queries";
import { Cause, runHref, runName, versionOf } from "./links";
import { isUnderWay } from "./marks";
import { StatusBadge } from "./Output";
import styles from "./RunPage.module.css";

export type RunFilter = NonNullable<operations["searchRuns"]["parameters"]["query"]>;

/** The runs that match, as they start and end. With `within`, only those of the last so many milliseconds. */
export function useRuns(filter: RunFilter, within?: number): Listing<RunSummary> {
  const listing = usePaged(
    ["runs", filter, within],
    (cursor) => {
      const since = within ? new Date(Date.now() - within).toISOString() : filter.since;
      const query = { limit: 50, ...filter, since, cursor };
      return unwrap(api.GET("/api/runs", { params: { query }, querySerializer }));
    },
    ({ runs }) => runs,
    { keepsRows: true },
  );
  useRefetchOn(runEvents, listing.retry);
  return listing;
}

export function durationOf({ status, seconds }: { status: string; seconds: number }): string {
  return isUnderWay(status) || !seconds ? "" : formatDuration(seconds * 1000);
}

interface Props {
  listing: Listing<RunSummary>;
  empty: { icon: LucideIcon; title: string; text?: string };
}

export function RunTable({ listing, empty }: Props) {
  return (
    <ListTable
      label="Runs"
      listing={listing}
      keyOf={({ id }) => id}
      columns={{
        run: (run) => (
          <Name
            icon={kinds[run.kind as Kind].icon}
            name={run.path}
            detail={`${versionOf(run)}\u00a0${runName(run.id)}`}
            href={runHref(run.id)}
          />
        ),
        status: ({ status, reason, failed_step }) => (
          <div className={styles.status}>
            <StatusBadge status={status} />
            <span className="muted">{failed_step ? `at ${failed_step}` : reason}</span>
          </div>
        ),
        trigger: ({ trigger, retry }) => (
          <span className={styles.cause}>
            {retry ? `Retry ${retry.attempt}` : <Cause trigger={trigger} />}
          </span>
        ),
        user: ({ author }) => author,
        time: ({ trigger, created }) => <When time={trigger.slot ?? created} to="second" />,
        duration: (run) => <span className={styles.figure}>{durationOf(run)}</span>,
      }}
      empty={empty}
    />
  );
}
