import { Hourglass, Inbox } from "lucide-react";
import { api } from "@/api/client";
import type { ApprovalPage, PendingApproval } from "@/api/schema";
import { formatAgo } from "@/core/format";
import { stepEvents, useRefetchOn } from "@/core/useRefetchOn";
import { Button } from "@/ui/Button";
import { Facts } from "@/ui/Facts";
import { Failure } from "@/ui/Failure";
import { Page } from "@/ui/Page";
import { Badge, Empty, Loading } from "@/ui/Status";
import { When } from "../admin/ListTable";
import { fromCursor, usePaged } from "../admin/paged";
import lists from "../items/Lists.module.css";
import { RunLink, runName } from "../runs/links";
import { losslessly, unwrapLosslessly } from "../values/json";
import { ApprovalSubject } from "../workflows/ApprovalSubject";
import { ApprovalForm } from "../workflows/Approvals";
import styles from "./Inbox.module.css";

/** The approvals that runs are waiting for: the user's first, and of those the oldest. */
export default function InboxPage() {
  const { rows, error, retry, more } = usePaged(
    ["approvals"],
    (cursor) =>
      unwrapLosslessly<ApprovalPage>(api.GET("/api/approvals", { ...fromCursor(cursor), ...losslessly })),
    ({ approvals }) => approvals,
    { keepsRows: true },
  );
  useRefetchOn(stepEvents, retry);
  const sorted = rows?.toSorted((a, b) => Number(Boolean(a.refusal)) - Number(Boolean(b.refusal)));
  return (
    <Page title="Inbox">
      {rows?.length === 0 && !error ? (
        <Empty icon={Inbox} title="Nothing is waiting">
          When a workflow asks for an approval, its form appears here.
        </Empty>
      ) : (
        <div className={lists.body}>
          {error && <Failure error={error} retry={retry} />}
          {!rows && !error && <Loading>Loading…</Loading>}
          {sorted?.map((approval) => (
            <Request key={`${approval.run}/${approval.key}`} approval={approval} onDecided={retry} />
          ))}
          {more && (
            <div>
              <Button onPress={more}>Show more</Button>
            </div>
          )}
        </div>
      )}
    </Page>
  );
}

function Request({ approval, onDecided }: { approval: PendingApproval; onDecided(): void }) {
  const { run, path, key, summary, step_id, starter, since, deadline, decisions, required, groups } =
    approval;
  const title = summary || step_id;
  return (
    <article className={styles.request} aria-label={`${title}, run ${runName(run)}`}>
      <div>
        <header>
          <h2 className="truncate">{title}</h2>
          <Badge tone={approval.refusal ? "neutral" : "warning"} icon={Hourglass}>
            {decisions.length} of {required} approved
          </Badge>
        </header>
        <Facts
          facts={{
            workflow: path,
            run: <RunLink id={run} />,
            step: <code>{key}</code>,
            "started by": starter,
            asked: since && formatAgo(since),
            deadline: deadline && <When time={deadline} />,
            "to be approved by": groups?.join(", "),
            "approved by": decisions.map(({ approver }) => approver).join(", "),
          }}
        />
      </div>
      <div>
        <ApprovalSubject approval={approval} />
        <ApprovalForm approval={approval} onDecided={onDecided} />
      </div>
    </article>
  );
}
