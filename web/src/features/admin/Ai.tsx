import { useMutation, useQuery } from "@tanstack/react-query";
import { Settings2, Undo2 } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { ModelInfo, ModelSettings, Policies } from "@/api/schema";
import { formatNumber } from "@/core/format";
import { Button } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { Confirm } from "@/ui/Dialog";
import { Failure } from "@/ui/Failure";
import { TextField } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Select } from "@/ui/Select";
import { Badge, Loading } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { modelsKey, scopeQuery, showModelsOf, useResetModels } from "../settings/queries";
import { ScopeContext, scopePaths } from "../settings/scope";
import { WholeNumberField } from "../settings/WholeNumberField";
import { AiUsage } from "./AiUsage";
import { useDialog } from "./dialogs";
import { ListTable } from "./ListTable";
import { Section } from "./Section";
import styles from "./Section.module.css";

type Scope = "server" | "workspace";

export const ServerAi = () => <Ai scope="server" />;

export function WorkspaceAi() {
  return (
    <>
      <Ai scope="workspace" />
      <AiUsage />
    </>
  );
}

function Ai({ scope }: { scope: Scope }) {
  const models = useQuery(scopeQuery(scope));
  const policies = useQuery({
    queryKey: [modelsKey, scope, "policy"],
    queryFn: () => unwrap(api.GET(`${scopePaths[scope]}/policy`)),
  });
  const error = models.error ?? policies.error;
  if (error || !models.data || !policies.data) {
    const retry = () => Promise.all([models.refetch(), policies.refetch()]);
    return (
      <Section title="Models">
        {error ? <Failure {...{ error, retry }} /> : <Loading>Loading…</Loading>}
      </Section>
    );
  }
  return (
    <ScopeContext value={scope}>
      <Models scope={scope} settings={models.data} />
      <PolicyForm key={scope} scope={scope} policies={policies.data} models={models.data.models} />
    </ScopeContext>
  );
}

function Models({ scope, settings }: { scope: Scope; settings: ModelSettings }) {
  const { dialog, show, onClose } = useDialog();
  const reset = useResetModels();
  const leads = {
    server: "A workspace that has no provider of its own uses these.",
    workspace: settings.inherited
      ? "This workspace has no provider of its own, so it uses the server’s."
      : "Members use these without seeing their settings.",
  };
  const askToClear = () =>
    show(
      <Confirm
        title="Clear these providers?"
        action="Clear"
        onConfirm={() => reset.mutate()}
        onClose={onClose}
      >
        Their keys are deleted{scope === "workspace" && ", and the server’s models apply again at once"}.
      </Confirm>,
    );
  return (
    <Section
      title="Models"
      lead={leads[scope]}
      actions={
        <>
          {settings.saved && (
            <Button icon={Undo2} onPress={askToClear}>
              Clear
            </Button>
          )}
          <Button variant="primary" icon={Settings2} onPress={() => showModelsOf(scope, true)}>
            {settings.inherited ? "Override for this workspace" : "Set up models"}
          </Button>
        </>
      }
    >
      <ListTable
        label="Models"
        listing={{ rows: settings.models, error: null, retry() {} }}
        keyOf={({ id }) => id}
        columns={{
          model: ({ title }) => <strong>{title}</strong>,
          provider: ({ provider }) => settings.providers.find(({ name }) => name === provider)?.title,
          use: ({ id }) => (
            <>
              {id === settings.active?.id && <Badge tone="accent">Default</Badge>}{" "}
              {id === settings.small && <Badge tone="neutral">Small tasks</Badge>}
            </>
          ),
        }}
        empty={{ icon: Settings2, title: "No model yet", text: "All but the copilot works without one." }}
      />
      {dialog}
    </Section>
  );
}

function PolicyForm({ scope, policies, models }: { scope: Scope; policies: Policies; models: ModelInfo[] }) {
  const [policy, setPolicy] = useState(policies.own);
  const save = useMutation({
    mutationFn: () => unwrap(api.PUT(`${scopePaths[scope]}/policy`, { body: policy })),
    onSuccess: () => toast("success", "Saved."),
  });
  const { own, in_force } = policies;
  const ceiling = in_force.daily_tokens !== own.daily_tokens && formatNumber(in_force.daily_tokens);
  return (
    <Section title="Instructions and limits">
      <Form className={styles.form} onSubmit={() => save.mutate()}>
        <TextField
          label="Custom instructions"
          rows={4}
          maxLength={4000}
          placeholder={own.instructions ? "" : in_force.instructions || "Name columns in snake_case."}
          description={
            scope === "server"
              ? "Sent with each request, in every workspace that has none of its own."
              : "Sent with each request. Left empty, the server’s apply."
          }
          value={policy.instructions}
          onChange={(instructions) => setPolicy({ ...policy, instructions })}
        />
        <WholeNumberField
          label="Daily budget, in tokens"
          placeholder={ceiling || "No limit"}
          description={
            scope === "server"
              ? "For each workspace that uses the server’s providers. A day starts at midnight UTC."
              : `For all members together, from midnight UTC.${ceiling ? ` The server allows ${ceiling}.` : ""}`
          }
          value={policy.daily_tokens}
          onChange={(daily_tokens) => setPolicy({ ...policy, daily_tokens })}
        />
        <Checkbox isSelected={policy.own_keys} onChange={(own_keys) => setPolicy({ ...policy, own_keys })}>
          Let members use their own keys
        </Checkbox>
        {scope === "workspace" && (
          <Checkbox
            isSelected={Boolean(policy.completion)}
            onChange={(completion) => setPolicy({ ...policy, completion })}
          >
            Complete code as members type, which sends the code around the cursor at each pause
          </Checkbox>
        )}
        {policy.completion && (
          <Select
            label="Model for completion"
            options={[
              { id: "", label: "The one for small tasks" },
              ...models.map(({ id, title }) => ({ id, label: title })),
            ]}
            value={policy.completion_model ?? ""}
            onChange={(completion_model) => setPolicy({ ...policy, completion_model })}
          />
        )}
        <div>
          <Button type="submit" variant="primary" isPending={save.isPending}>
            Save
          </Button>
        </div>
      </Form>
    </Section>
  );
}
