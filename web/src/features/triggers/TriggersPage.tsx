import { useQuery } from "@tanstack/react-query";
import { BellOff, BellRing, CalendarClock, Plus, Webhook } from "lucide-react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { TriggerStatus } from "@/api/schema";
import { href, useRoute, useRoutedPage } from "@/core/route";
import { useMay } from "@/core/session";
import { useRefetchOn } from "@/core/useRefetchOn";
import { Button } from "@/ui/Button";
import { Page } from "@/ui/Page";
import { Segmented } from "@/ui/Segmented";
import { Badge, Notice } from "@/ui/Status";
import { ListTable, When } from "../admin/ListTable";
import { usePaged } from "../admin/paged";
import { currentFork } from "../deploy/fork";
import { itemHref, type Kind, kinds } from "../items/kinds";
import lists from "../items/Lists.module.css";
import { Name } from "../items/Name";
import { itemsQuery } from "../items/queries";
import { runHref } from "../runs/links";
import { StatusBadge } from "../runs/Output";
import { PauseButton } from "./PauseButton";
import { StateBadge } from "./parts";
import { createTrigger, type TriggerKind, triggerEvents } from "./queries";
import { TriggerDialog } from "./TriggerDialog";
import { TriggerPage } from "./TriggerPage";
import styles from "./Triggers.module.css";
import { presetOf } from "./times";

const tabs = { schedules: "Schedules", triggers: "Webhooks" };

const go = (...parts: string[]) => location.assign(href(...parts));

/** One schedule or webhook, or their list. `new/KIND/PATH` starts one for that item. */
export default function TriggersPage() {
  const tab = useRoutedPage() as keyof typeof tabs;
  const [id, targetKind = "script", target = ""] = useRoute(tab) ?? [];
  const [mayEdit, mayAdminister] = [useMay("edit"), useMay("administer")];
  const kind = tab === "schedules" ? "schedule" : "trigger";
  if (id && id !== "new") return <TriggerPage key={id} id={id} />;

  const actions = (
    <>
      {mayAdminister && (
        <Button variant="quiet" icon={BellRing} onPress={() => go("settings", "notices")}>
          Notices
        </Button>
      )}
      {mayEdit && (
        <Button variant="primary" icon={Plus} onPress={() => go(tab, "new")}>
          New {kinds[kind].title.toLowerCase()}
        </Button>
      )}
    </>
  );
  const timing = { schedule: "0 9 * * *", timezone: Intl.DateTimeFormat().resolvedOptions().timeZone };
  return (
    <Page title="Schedules and webhooks" actions={actions}>
      <div className={lists.body}>
        <div className={styles.row}>
          <Segmented label="Kind" options={tabs} value={tab} onChange={go} />
        </div>
        {currentFork() && <Notice tone="neutral">No schedule or webhook is active in a fork.</Notice>}
        {mayEdit && <Undeployed key={`drafts of ${kind}`} kind={kind} />}
        <List key={kind} kind={kind} mayEdit={mayEdit} />
      </div>
      {id === "new" && mayEdit && (
        <TriggerDialog
          kind={kind}
          saved={{ script_path: target, kind: targetKind, ...(kind === "schedule" && timing) }}
          save={async (spec, path) => go(tab, await createTrigger(kind, path, spec))}
          onClose={() => location.hash.split("/")[2] === "new" && location.replace(href(tab))}
        />
      )}
    </Page>
  );
}

/** A template or the copilot makes drafts, which the list of what is deployed lacks. */
function Undeployed({ kind }: { kind: TriggerKind }) {
  const { data } = useQuery(itemsQuery({ kind: [kind], drafts: true, limit: 50 }));
  const drafts = data?.items.filter(({ release }) => !release) ?? [];
  return (
    drafts.length > 0 && (
      <Notice tone="accent">
        <div className={styles.row}>
          Your drafts start nothing until you deploy them:
          {drafts.map((draft) => (
            <a key={draft.id} className="link" href={itemHref(draft)}>
              {draft.path}
            </a>
          ))}
        </div>
      </Notice>
    )
  );
}

const empties = {
  schedule: {
    icon: CalendarClock,
    title: "No schedules yet",
    text: "A schedule runs a deployed script, workflow or pipeline at set times.",
  },
  trigger: {
    icon: Webhook,
    title: "No webhooks yet",
    text: "A webhook lets another system start a deployed script, workflow or pipeline.",
  },
};

const timeColumns = {
  when: ({ spec }: TriggerStatus) => (
    <>
      <span className={styles.repeat}>{presetOf(spec.schedule)?.label ?? <code>{spec.schedule}</code>}</span>{" "}
      <span className="muted">{spec.timezone ?? "UTC"}</span>
    </>
  ),
  next: ({ next: [time] }: TriggerStatus) => time && <When time={time} />,
};

function List({ kind, mayEdit }: { kind: TriggerKind; mayEdit: boolean }) {
  const listing = usePaged(
    ["triggers", kind],
    (cursor) => unwrap(api.GET("/api/triggers", { params: { query: { kind, cursor } } })),
    ({ triggers }) => triggers,
    { keepsRows: true },
  );
  useRefetchOn(triggerEvents, listing.retry);
  const { icon, page } = kinds[kind];
  return (
    <ListTable
      label={kind === "schedule" ? "Schedules" : "Webhooks"}
      listing={listing}
      keyOf={({ id }) => id}
      columns={{
        path: ({ id, path, spec }) => (
          <Name icon={icon} name={path} detail={spec.summary} href={href(page, id)} />
        ),
        runs: ({ spec }) => <Name icon={kinds[spec.kind as Kind].icon} name={spec.script_path} />,
        state: (status) => (
          <div className={styles.row}>
            <StateBadge status={status} />
            {status.undelivered && (
              <Badge tone="danger" icon={BellOff}>
                Notice failed
              </Badge>
            )}
          </div>
        ),
        ...(kind === "schedule" && timeColumns),
        "last run": ({ last_run: run, failures }) =>
          run && (
            <a className={styles.row} href={runHref(run.id)}>
              <StatusBadge status={run.status} />
              {failures > 1 && <span className="muted">{failures} in a row</span>}
            </a>
          ),
      }}
      actions={mayEdit ? (status) => status.may_edit && <PauseButton status={status} compact /> : undefined}
      empty={empties[kind]}
    />
  );
}
