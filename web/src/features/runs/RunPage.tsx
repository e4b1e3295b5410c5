import { useQuery } from "@tanstack/react-query";
import { Activity, CalendarOff } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import type { Run } from "@/api/schema";
import { Dialog } from "@/ui/Dialog";
import { Facts } from "@/ui/Facts";
import { Page } from "@/ui/Page";
import { Segmented } from "@/ui/Segmented";
import { Empty, Loading, Notice } from "@/ui/Status";
import { useDialog } from "../admin/dialogs";
import { When } from "../admin/ListTable";
import { FileTexts } from "../deploy/FileDiffs";
import { itemHref, type Kind, kinds } from "../items/kinds";
import lists from "../items/Lists.module.css";
import { itemQuery } from "../items/queries";
import { Unopened } from "../items/Unopened";
import { DownloadMenu } from "../results/RunSummary";
import { ValueView } from "../values/ValueView";
import { LogView } from "./LogView";
import { Cause, RunLink, runName, versionOf } from "./links";
import type { RunStatus } from "./marks";
import { ScriptOutput, StatusBadge } from "./Output";
import { runFilesQuery, runQuery } from "./queries";
import { RunActions } from "./RunActions";
import styles from "./RunPage.module.css";
import shared from "./Runs.module.css";
import { durationOf, RunTable, useRuns } from "./RunTable";

const PipelineRun = lazy(() => import("./PipelineRun"));
const WorkflowRun = lazy(() => import("./WorkflowRun"));

export default function RunPage({ id }: { id: string }) {
  const query = useQuery({ ...runQuery(id), refetchOnMount: "always" });
  return query.data ? <Opened run={query.data} /> : <Unopened query={query} />;
}

/** A slot that did not run has only its reason. */
const neverRan = ({ status, seconds }: Run) => status === "missed" || (status === "skipped" && !seconds);

function Opened({ run }: { run: Run }) {
  const { data: item } = useQuery(itemQuery(run.item));
  const started = useRuns({ parent: run.id, since: run.created });
  const [view, setView] = useState("output");
  const { dialog, show, onClose } = useDialog();
  const ended = run.status === "succeeded" || run.status === "failed";
  const views: Record<string, string> = {
    output: run.kind === "workflow" ? "Steps" : "Result",
    ...(run.kind === "pipeline" && ended && { report: "Report" }),
    ...(run.kind === "pipeline" && { log: "Log" }),
    inputs: "Inputs",
    ...(started.rows?.length && { children: "Child runs" }),
  };
  const facts = {
    status: <StatusBadge status={run.status as RunStatus} />,
    [kinds[run.kind as Kind].title]: item ? (
      <a className="link" href={itemHref(item)}>
        {run.path}
      </a>
    ) : (
      run.path
    ),
    version: versionOf(run) && (
      <button
        type="button"
        className="link"
        title="The code that ran"
        onClick={() => show(<Code run={run} onClose={onClose} />)}
      >
        {versionOf(run)}
      </button>
    ),
    trigger: <Cause trigger={run.trigger} />,
    user: run.author,
    due: (run.trigger.slot ?? run.due) && <When time={run.trigger.slot ?? run.due} to="second" />,
    [run.status === "queued" ? "queued" : "started"]: !neverRan(run) && (
      <When time={run.started} to="second" />
    ),
    duration: durationOf(run),
    "parent run": run.parent && <RunLink id={run.parent} />,
    "retry of": run.retry && (
      <>
        <RunLink id={run.retry.of} />, with the {run.retry.version} version
      </>
    ),
    note: !neverRan(run) && run.reason,
  };
  return (
    <Page title={`Run ${runName(run.id)}`} actions={<RunActions run={run} item={item} />}>
      <div className={styles.head}>
        <Facts facts={facts} />
        <div className={styles.views}>
          <Segmented label="Part of the run" options={views} value={view} onChange={setView} />
          <DownloadMenu run={run} name={run.path} />
        </div>
      </div>
      <div className={shared.pane}>
        <Suspense fallback={<Loading>Loading…</Loading>}>
          {view === "inputs" && <ValueView label="Inputs" value={run.inputs ?? {}} />}
          {view === "children" && (
            <div className={lists.body}>
              <RunTable listing={started} empty={{ icon: Activity, title: "They are no longer kept" }} />
            </div>
          )}
          {view === "log" && <LogView run={run.id} />}
          {view === "report" && <PipelineRun run={run} report />}
          {view === "output" && <Output run={run} />}
        </Suspense>
      </div>
      {dialog}
    </Page>
  );
}

function Output({ run }: { run: Run }) {
  if (neverRan(run)) {
    return (
      <Empty icon={CalendarOff} title="It did not run">
        {run.reason}
      </Empty>
    );
  }
  if (run.kind === "pipeline") return <PipelineRun run={run} />;
  return run.kind === "workflow" ? <WorkflowRun run={run} /> : <ScriptOutput run={run} />;
}

function Code({ run, onClose }: { run: Run; onClose(): void }) {
  const { data, error } = useQuery(runFilesQuery(run.id));
  return (
    <Dialog title={`${run.path}: ${versionOf(run)}`} size="large" onClose={onClose}>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {data ? <FileTexts files={data.files} /> : !error && <Loading>Loading…</Loading>}
    </Dialog>
  );
}
