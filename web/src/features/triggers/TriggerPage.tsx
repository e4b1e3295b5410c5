import { useMutation, useQuery } from "@tanstack/react-query";
import { Activity, Eraser, Pencil, Play } from "lucide-react";
import { useStore } from "zustand";
import { api } from "@/api/client";
import { Refused, unwrap } from "@/api/errors";
import type { Spec, Summary, TriggerStatus } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { openDraftQuery } from "@/core/draft/drafts";
import { runsHref } from "@/core/route";
import { useMay } from "@/core/session";
import { useRefetchOn } from "@/core/useRefetchOn";
import { Button, Tip } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { Facts } from "@/ui/Facts";
import { Notice } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { useDialog } from "../admin/dialogs";
import { When } from "../admin/ListTable";
import { FileTexts } from "../deploy/FileDiffs";
import { ItemBar } from "../items/ItemBar";
import items from "../items/Items.module.css";
import { itemHref, type Kind, kinds } from "../items/kinds";
import lists from "../items/Lists.module.css";
import { itemQuery } from "../items/queries";
import { SaveNotices } from "../items/SaveNotices";
import { Unopened } from "../items/Unopened";
import { runHref } from "../runs/links";
import { startRun } from "../runs/queries";
import { RunTable, useRuns } from "../runs/RunTable";
import { PauseButton, TakeOverButton } from "./PauseButton";
import { NextTimes, StateBadge, UndeliveredNotice } from "./parts";
import {
  nextTimesQuery,
  specQuery,
  statusQuery,
  type TriggerKind,
  triggerEvents,
  updateTrigger,
  useTarget,
} from "./queries";
import { TriggerDialog } from "./TriggerDialog";
import styles from "./Triggers.module.css";
import { presetOf } from "./times";
import { WebhookAccess } from "./WebhookAccess";

export function TriggerPage({ id }: { id: string }) {
  const query = useQuery(openDraftQuery(id));
  return query.data ? <Opened draft={query.data} /> : <Unopened query={query} />;
}

/** What is deployed and how it has fared. The form starts from the user's draft, if they have one. */
function Opened({ draft }: { draft: Draft }) {
  const { item, files } = useStore(draft.store);
  const kind = item.kind as TriggerKind;
  const deployed = useQuery(statusQuery(item.id));
  useRefetchOn(triggerEvents, deployed.refetch);
  const written = useQuery(specQuery(kind, files));
  const { dialog, show, onClose } = useDialog();
  const { data: status, error } = deployed;
  const saved = written.data?.spec;
  const edit = (saved: Spec) => (
    <TriggerDialog
      {...{ kind, saved, onClose }}
      path={item.path}
      save={(spec) => updateTrigger(kind, item.id, saved, spec)}
    />
  );
  const inactive = error instanceof Refused && error.status === 404;
  return (
    <main className={items.main}>
      <ItemBar draft={draft}>
        {status?.may_edit && <PauseButton status={status} />}
        {!item.read_only && (
          <Button
            variant="primary"
            icon={Pencil}
            isDisabled={!saved}
            onPress={() => saved && show(edit(saved))}
          >
            Edit
          </Button>
        )}
      </ItemBar>
      <SaveNotices draft={draft} />
      <div className={lists.body}>
        {written.error && <Notice tone="danger">{written.error.message}</Notice>}
        {error && !inactive && <Notice tone="danger">{error.message}</Notice>}
        {inactive && (
          <Notice tone="neutral">
            {item.release
              ? "No schedule or webhook is active in a fork."
              : "It starts nothing until it is deployed."}
          </Notice>
        )}
        {inactive && saved && <Planned kind={kind} spec={saved} />}
        {status && item.draft && (
          <Notice tone="accent">You have a draft. Until you deploy it, v{item.release} is in effect.</Notice>
        )}
        {status && <Standing status={status} />}
        {(status || error) && (
          <Disclosure
            title={item.draft ? "Your draft’s file" : "Its file"}
            defaultExpanded={status && item.draft}
          >
            <FileTexts files={files} />
          </Disclosure>
        )}
        {status && <History id={item.id} />}
      </div>
      {dialog}
    </main>
  );
}

function factsOf(kind: string, spec: Spec, target?: Summary) {
  return {
    [kinds[spec.kind as Kind].title]: target ? (
      <a className="link" href={itemHref(target)}>
        {spec.script_path}
      </a>
    ) : (
      spec.script_path
    ),
    when: spec.schedule && (presetOf(spec.schedule)?.label ?? <code>{spec.schedule}</code>),
    "time zone": kind === "schedule" && (spec.timezone ?? "UTC"),
    "paused until": Date.parse(spec.paused_until ?? "") > Date.now() && <When time={spec.paused_until} />,
    "answers with": kind === "trigger" && (spec.sync ? "The result" : "The run’s id"),
    summary: spec.summary,
  };
}

/** What one that is not in effect would do. */
function Planned({ kind, spec }: { kind: TriggerKind; spec: Spec }) {
  const target = useTarget(spec, false);
  const { data } = useQuery(nextTimesQuery({ schedule: spec.schedule ?? "", timezone: spec.timezone }));
  return (
    <>
      {target && !target.release && (
        <Notice tone="warning">
          Deploy{" "}
          <a className="link" href={itemHref(target)}>
            {target.path}
          </a>{" "}
          first: only what is deployed can be run this way.
        </Notice>
      )}
      <Facts facts={factsOf(kind, spec, target)} />
      {data && (
        <section className={styles.section}>
          <h2>Next times, once deployed</h2>
          <NextTimes times={data.times} />
        </section>
      )}
    </>
  );
}

function Standing({ status }: { status: TriggerStatus }) {
  const { id, kind, spec, paused, lost_access, undelivered, next } = status;
  const target = useTarget(spec);
  const facts = {
    state: <StateBadge status={status} />,
    ...factsOf(kind, spec, target),
    "runs as": status.runs_as,
    "failures in a row": status.failures,
  };
  return (
    <>
      {paused && (
        <Notice
          tone={lost_access ? "danger" : "warning"}
          actions={lost_access && status.may_edit && <TakeOverButton id={id} />}
        >
          {paused}
        </Notice>
      )}
      {status.unwatched && status.failures > 0 && (
        <Notice tone="warning">
          Its runs are failing, and nobody is told. Name an address or a handler under Edit, Notices.
        </Notice>
      )}
      {undelivered && <UndeliveredNotice undelivered={undelivered} />}
      <div className={styles.overview}>
        <Facts facts={facts} />
        {target && <TargetActions status={status} target={target} />}
      </div>
      {next.length > 0 && (
        <section className={styles.section}>
          <h2>Next times</h2>
          <NextTimes times={next} />
        </section>
      )}
      {kind === "trigger" && <WebhookAccess status={status} target={target} />}
    </>
  );
}

function TargetActions({ status: { id, kind, spec }, target }: { status: TriggerStatus; target: Summary }) {
  const { data: item } = useQuery(itemQuery(target.id));
  const { dialog, show, onClose } = useDialog();
  const mayRun = useMay("run");
  const run = useMutation({
    mutationFn: () => startRun({ item: target.id, deployed: true, inputs: spec.args }),
    onSuccess: ({ id }) => location.assign(runHref(id)),
  });
  const reset = useMutation({
    mutationFn: () =>
      unwrap(
        api.DELETE("/api/items/{item}/state", {
          params: { path: { item: target.id }, query: { trigger: id } },
        }),
      ),
    onSuccess: () => toast("success", "The next run starts with no state."),
  });
  const confirm = (
    <Confirm title="Reset the polling state?" action="Reset" onConfirm={reset.mutate} onClose={onClose}>
      What its runs have kept with setState is forgotten, so a poll takes everything for new. Other schedules
      of “{target.path}” keep theirs.
    </Confirm>
  );
  return (
    <div className={styles.row}>
      {item && !item.read_only && item.kind !== "pipeline" && (
        <Button icon={Eraser} onPress={() => show(confirm)}>
          Reset state
        </Button>
      )}
      {mayRun && kind === "schedule" && (
        <Tip label="By hand, as you, with this schedule’s inputs">
          <Button icon={Play} isPending={run.isPending} onPress={() => run.mutate()}>
            Run now
          </Button>
        </Tip>
      )}
      {dialog}
    </div>
  );
}

function History({ id }: { id: string }) {
  return (
    <section className={styles.section}>
      <header className={styles.overview}>
        <h2>Runs</h2>
        <a className="link" href={runsHref({ trigger_item: id })}>
          Filter these runs
        </a>
      </header>
      <RunTable
        listing={useRuns({ trigger_item: id, limit: 20 })}
        empty={{
          icon: Activity,
          title: "No runs yet",
          text: "Those that are skipped or missed are listed too, with the reason.",
        }}
      />
    </section>
  );
}
