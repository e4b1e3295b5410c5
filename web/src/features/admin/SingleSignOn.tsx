import { useQuery } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { useState } from "react";
import { api, baseUrl } from "@/api/client";
import { unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import type { SignInSettings } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { CopyButton } from "@/ui/CopyButton";
import { Confirm, DialogForm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Select } from "@/ui/Select";
import { Badge, Loading, Notice } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { methodsKey } from "../account/provider";
import { useDialog } from "./dialogs";
import { RoleField } from "./Invitations";
import { useWorkspaces } from "./lists";
import { useChange, useWhole } from "./paged";
import { Section } from "./Section";
import styles from "./Section.module.css";

const route = "/api/server/oidc";
/** No workspace can have this id. */
const nowhere = "-";

const refresh = () => queryClient.invalidateQueries({ queryKey: methodsKey });

export default function SingleSignOn() {
  const { data, error } = useQuery({
    queryKey: [...methodsKey, "settings"],
    queryFn: () => unwrap(api.GET(route)),
  });
  return (
    <Section
      title="Single sign-on"
      lead="Let people sign in through an OpenID Connect provider. Register Headrace there as a web application, with the redirect URL below."
      actions={
        data?.provider && (
          <Badge tone="success" icon={Check}>
            On
          </Badge>
        )
      }
    >
      {error && <Notice tone="danger">{error.message}</Notice>}
      {data ? (
        <ProviderForm key={data.provider?.issuer} settings={data} />
      ) : (
        !error && <Loading>Loading…</Loading>
      )}
    </Section>
  );
}

function ProviderForm({ settings: { provider, has_secret } }: { settings: SignInSettings }) {
  const workspaces = useWhole(useWorkspaces()).rows ?? [];
  const { dialog, show, onClose } = useDialog();
  const [form, setForm] = useState({
    label: "",
    issuer: "",
    client_id: "",
    client_secret: "",
    redirect_url: `${baseUrl}api/oidc`,
    workspace: nowhere,
    ...provider,
    role: provider?.role ?? "operator",
    domains: provider?.domains?.join(", ") ?? "",
  });
  const bind = <Name extends keyof typeof form>(name: Name) => ({
    value: form[name],
    onChange: (value: (typeof form)[Name]) => setForm({ ...form, [name]: value }),
  });
  const save = useChange(async () => {
    const body = {
      ...form,
      client_secret: form.client_secret || undefined,
      workspace: form.workspace === nowhere ? undefined : form.workspace,
      domains: form.domains.split(/[\s,]+/).filter(Boolean),
    };
    await unwrap(api.PUT(route, { body }));
    toast("success", "The provider answered, and is saved.");
    await refresh();
  }, true);
  const remove = useChange(() => unwrap(api.DELETE(route)).then(refresh));
  const askToRemove = () =>
    show(
      <Confirm
        title="Turn single sign-on off?"
        action="Turn off"
        onConfirm={() => remove.mutate()}
        onClose={onClose}
      >
        Users who have no password will need a reset link to sign in again.
      </Confirm>,
    );
  const places = [
    { id: nowhere, label: "No workspace" },
    ...workspaces.map(({ id, name }) => ({ id, label: name })),
  ];
  return (
    <div className={styles.form}>
      <DialogForm onSubmit={() => save.mutate()}>
        <div className={styles.fields}>
          <TextField label="Redirect URL" type="url" isRequired {...bind("redirect_url")} />
          <CopyButton label="Copy the redirect URL" text={form.redirect_url} />
        </div>
        <TextField
          label="Issuer"
          type="url"
          placeholder="https://login.example.com"
          isRequired
          {...bind("issuer")}
        />
        <div className={styles.fields}>
          <TextField label="Client ID" autoComplete="off" isRequired {...bind("client_id")} />
          <TextField
            label="Client secret"
            type="password"
            autoComplete="new-password"
            placeholder={has_secret ? "Saved; type to replace" : "None"}
            {...bind("client_secret")}
          />
        </div>
        <TextField label="Name on the sign-in page" placeholder="single sign-on" {...bind("label")} />
        <TextField
          label="Email domains that need no invitation"
          placeholder="example.com"
          description="Anyone with a verified address at one of these gets an account when they first sign in."
          {...bind("domains")}
        />
        {form.domains && <Select label="They start in" options={places} {...bind("workspace")} />}
        {form.domains && form.workspace !== nowhere && <RoleField {...bind("role")} />}
        <Checkbox isSelected={form.required ?? false} onChange={bind("required").onChange}>
          Require it: only superadmins may use a password
        </Checkbox>
        {save.error && <Notice tone="danger">{save.error.message}</Notice>}
        <div className={styles.row}>
          <Button type="submit" variant="primary" isPending={save.isPending}>
            Check and save
          </Button>
          {provider && <Button onPress={askToRemove}>Turn off…</Button>}
        </div>
      </DialogForm>
      {dialog}
    </div>
  );
}
