import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { api, baseUrl, tab } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Summary, TriggerStatus } from "@/api/schema";
import { inItem } from "@/core/draft/drafts";
import { useMay, useSession } from "@/core/session";
import { Button } from "@/ui/Button";
import { CodeBlock } from "@/ui/CodeBlock";
import { CopyButton } from "@/ui/CopyButton";
import { Confirm } from "@/ui/Dialog";
import { FormDialog, ShownOnce, useDialog } from "../admin/dialogs";
import { useChange } from "../admin/paged";
import { inputsQuery } from "../runs/queries";
import { toJson } from "../values/json";
import { mainType, propertiesOf, type Schema } from "../values/schema";
import styles from "./Triggers.module.css";

const segments: Record<string, string> = { script: "p", workflow: "f", pipeline: "pipeline" };
const blanks: Record<string, unknown> = { integer: 0, number: 0, boolean: false, array: [], object: {} };

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** A body with the inputs that the webhook leaves to its sender. */
function exampleBody(schema: Schema | undefined, fixed: object = {}): string {
  const open = propertiesOf(schema).filter(({ name }) => !Object.hasOwn(fixed, name));
  const example = ({ default: usual, enum: choices, ...rest }: Schema) =>
    usual ?? choices?.[0] ?? blanks[mainType(rest) ?? ""] ?? "";
  return toJson(Object.fromEntries(open.map(({ name, schema }) => [name, example(schema)])));
}

/** How to call a webhook: its token, its addresses and an example. */
export function WebhookAccess({ status, target }: { status: TriggerStatus; target?: Summary }) {
  const { id, spec, has_token: hasToken, may_edit: mayEdit } = status;
  const { user } = useSession();
  const mayMake = useMay("administer") || (mayEdit && status.runs_as === user);
  const { data: inputs } = useQuery(inputsQuery(target ?? { id: "" }));
  const { dialog, show, onClose } = useDialog();
  const revoke = useChange(() => unwrap(api.DELETE("/api/triggers/{item}/token", inItem(id))));

  const root = `${baseUrl}api/w/${encodeURIComponent(tab.workspace)}`;
  const item = [segments[spec.kind ?? ""], ...spec.script_path.split("/").map(encodeURIComponent)].join("/");
  const address = `${root}/hooks/${id}`;
  const curl = (token: string) =>
    [
      `curl ${quoted(address)}`,
      `-H "Authorization: Bearer ${token}"`,
      "-H 'Content-Type: application/json'",
      `-d ${quoted(exampleBody(inputs?.schema, spec.args))}`,
    ].join(" \\\n  ");

  const make = (
    <FormDialog
      title="New token"
      action="Create token"
      submit={() => unwrap(api.POST("/api/triggers/{item}/token", inItem(id)))}
      after={({ token }) => (
        <>
          <ShownOnce label="Token" text={token}>
            It starts this webhook, and does nothing else.
          </ShownOnce>
          <Copyable label="Example with the token" text={curl(token)} />
        </>
      )}
      onClose={onClose}
    >
      <p className="muted">
        Whoever holds it can run “{spec.script_path}” as {status.runs_as}.
        {hasToken && " The present token stops working."}
      </p>
    </FormDialog>
  );
  const confirm = (
    <Confirm title="Revoke the token?" action="Revoke" onConfirm={revoke.mutate} onClose={onClose}>
      Nobody can call this webhook until it has a new one.
    </Confirm>
  );
  return (
    <section className={styles.section}>
      <h2>Calling it</h2>
      <div className={styles.row}>
        <span>
          {hasToken ? "It has a token, which was shown once." : "It has no token, so nobody can call it."}
        </span>
        {mayMake && (
          <Button icon={KeyRound} onPress={() => show(make)}>
            New token
          </Button>
        )}
        {hasToken && mayEdit && (
          <Button variant="quiet" onPress={() => show(confirm)}>
            Revoke
          </Button>
        )}
      </div>
      <div className={styles.columns}>
        <div className={styles.fields}>
          <Copyable label="Address" text={address} />
          <Copyable label="By path, for the run’s id" text={`${root}/jobs/run/${item}`} />
          <Copyable label="By path, for the result" text={`${root}/jobs/run_wait_result/${item}`} />
        </div>
        <Copyable label="Example" text={curl("$TOKEN")} />
      </div>
      {dialog}
    </section>
  );
}

function Copyable({ label, text }: { label: string; text: string }) {
  return (
    <div className={styles.copyable}>
      <span className={styles.hint}>{label}</span>
      <CodeBlock label={label} text={text} />
      <CopyButton label={`Copy: ${label}`} text={text} />
    </div>
  );
}
