import { useMutation, useQuery } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { PendingApproval, Run } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import { StatusBadge } from "../runs/Output";
import styles from "../runs/Runs.module.css";
import { losslessly, unwrapLosslessly } from "../values/json";
import { SchemaForm, type Values } from "../values/SchemaForm";
import type { Schema } from "../values/schema";
import { ApprovalSubject } from "./ApprovalSubject";
import settings from "./Settings.module.css";

const poll = 2000;

/** The approval that a run waits for, if the user may give it. Else it shows its children. */
export function Approvals({ run, children }: { run: Run; children: ReactNode }) {
  const { data, refetch } = useQuery({
    queryKey: ["run approvals", run.id],
    queryFn: () =>
      unwrapLosslessly<{ approvals: PendingApproval[] }>(
        api.GET("/api/approvals", { params: { query: { run: run.id } }, ...losslessly }),
      ),
    refetchInterval: poll,
    gcTime: 0,
  });
  const approval = data?.approvals.find((waiting) => waiting.run === run.id);
  if (!approval) return children;
  return (
    <div className={styles.pane}>
      <div className={styles.bar}>
        <h2 className="truncate">{approval.summary || approval.step_id}</h2>
        <StatusBadge status="waiting" />
        <span className="muted">
          {approval.decisions.length} of {approval.required} approved
        </span>
      </div>
      <div className={styles.inputs}>
        <ApprovalSubject approval={approval} />
        <ApprovalForm key={approval.key} approval={approval} onDecided={refetch} />
      </div>
    </div>
  );
}

export function ApprovalForm({ approval, onDecided }: { approval: PendingApproval; onDecided(): unknown }) {
  const [values, setValues] = useState<Values>({});
  const params = { path: { run: approval.run } };
  const decide = useMutation({
    mutationFn: (answer: { approved: boolean; payload?: Values }) =>
      unwrap(
        api.POST("/api/approvals/{run}", { params, body: { key: approval.key, ...answer }, ...losslessly }),
      ),
    onSettled: onDecided,
  });
  if (approval.refusal) return <Notice tone="neutral">{approval.refusal}</Notice>;
  return (
    <SchemaForm
      label="Approval"
      plain
      schema={approval.form as Schema}
      values={values}
      onChange={setValues}
      onSubmit={(payload) => decide.mutate({ approved: true, payload })}
    >
      <div className={`${settings.buttons} ${settings.verdict}`}>
        <Button type="submit" variant="primary" icon={Check} isDisabled={decide.isPending}>
          Approve
        </Button>
        {!approval.hide_cancel && (
          <Button isDisabled={decide.isPending} onPress={() => decide.mutate({ approved: false })}>
            Reject
          </Button>
        )}
      </div>
    </SchemaForm>
  );
}
