import { Eye, KeyRound, Pencil, Play, ShieldQuestion, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Build, Plugin, Right, SecretState, ToolSpec } from "@/api/schema";
import { Button, IconButton } from "@/ui/Button";
import { Switch } from "@/ui/Checkbox";
import { Confirm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Badge } from "@/ui/Status";
import { type Closable, FormDialog, useDialog } from "../admin/dialogs";
import { useChange } from "../admin/paged";
import styles from "./Plugins.module.css";
import { TryDialog } from "./TryDialog";

const named = (plugin: string) => ({ params: { path: { plugin } } });

export function PluginCard({ plugin }: { plugin: Plugin }) {
  const { name, builtin, enabled, installed, pending, granted, secrets } = plugin;
  const { dialog, show, onClose } = useDialog();
  const toggle = useChange((enabled: boolean) =>
    unwrap(api.PATCH("/api/plugins/{plugin}", { ...named(name), body: { enabled } })),
  );
  const remove = useChange(() => unwrap(api.DELETE("/api/plugins/{plugin}", named(name))));
  const askToRemove = () =>
    show(
      <Confirm title={`Remove ${name}?`} action="Remove" onConfirm={() => remove.mutate()} onClose={onClose}>
        Its secrets and stored values go with it, and workflows that use its tools will fail.
      </Confirm>,
    );
  return (
    <article className={styles.card} aria-label={name}>
      <header>
        <h3>{name}</h3>
        {!builtin && <span className="muted">{installed?.manifest.version}</span>}
        <span className="muted truncate spacer">{(installed ?? pending)?.manifest.description}</span>
        {installed && (
          <Switch isSelected={enabled} onChange={(on) => toggle.mutate(on)}>
            Enabled
          </Switch>
        )}
        {installed && !builtin && <IconButton icon={Trash2} label={`Remove ${name}`} onPress={askToRemove} />}
      </header>
      {pending && <Approval plugin={plugin} build={pending} />}
      {installed?.manifest.tools.map((tool) => (
        <div key={tool.name} className={styles.row}>
          <About tool={tool} rights={granted} verb="May" />
          <Button
            icon={Play}
            aria-label={`Try ${tool.name}`}
            isDisabled={!enabled}
            onPress={() => show(<TryDialog tool={tool} onClose={onClose} />)}
          >
            Try
          </Button>
        </div>
      ))}
      {installed &&
        secrets.map((secret) => (
          <div key={secret.name} className={styles.row}>
            <div className={styles.title}>
              <KeyRound /> <code>{secret.name}</code>
              <Badge tone={secret.set ? "success" : "warning"}>{secret.set ? "Set" : "Not set"}</Badge>
            </div>
            <Button
              aria-label={`${secret.set ? "Replace" : "Set"} ${secret.name}`}
              onPress={() => show(<SecretDialog plugin={name} secret={secret} onClose={onClose} />)}
            >
              {secret.set ? "Replace" : "Set"}
            </Button>
          </div>
        ))}
      {dialog}
    </article>
  );
}

function About({ tool, rights, verb }: { tool: ToolSpec; rights: Right[]; verb: string }) {
  return (
    <div className={styles.about}>
      <div className={styles.title}>
        <code>{tool.name}</code>
        {tool.mutates && (
          <Badge tone="warning" icon={Pencil}>
            Changes things
          </Badge>
        )}
        {tool.returns_data && (
          <Badge tone="neutral" icon={Eye}>
            Returns data
          </Badge>
        )}
      </div>
      <p className="muted">{tool.description}</p>
      <ul>
        {rights
          .filter((right) => right.tool === tool.name)
          .map(({ to }) => (
            <li key={to}>
              {verb} {to}
            </li>
          ))}
      </ul>
    </div>
  );
}

/** What a build asks beyond what is granted. Nothing of it runs before the answer. */
function Approval({ plugin: { name, installed, asks }, build }: { plugin: Plugin; build: Build }) {
  const { digest, manifest, by } = build;
  const approve = useChange(() =>
    unwrap(api.POST("/api/plugins/{plugin}/approve", { ...named(name), body: { digest } })),
  );
  const reject = useChange(() => unwrap(api.DELETE("/api/plugins/{plugin}/pending", named(name))));
  return (
    <div className={styles.approval} data-tone="warning">
      <p className={styles.title} role="status">
        <ShieldQuestion />
        <strong>
          Version {manifest.version} {installed ? "asks for more" : "needs your approval"}.
        </strong>
        {by} uploaded it.{installed && ` Until you approve, ${installed.manifest.version} stays.`}
      </p>
      {manifest.tools
        .filter((tool) => !installed || asks.some((ask) => ask.tool === tool.name))
        .map((tool) => (
          <About key={tool.name} tool={tool} rights={asks} verb="Asks to" />
        ))}
      <div className={styles.title}>
        <Button variant="primary" isPending={approve.isPending} onPress={() => approve.mutate()}>
          {installed ? "Approve and upgrade" : "Approve and install"}
        </Button>
        <Button isPending={reject.isPending} onPress={() => reject.mutate()}>
          Reject
        </Button>
      </div>
    </div>
  );
}

function SecretDialog({
  plugin,
  secret: { name },
  onClose,
}: Closable & { plugin: string; secret: SecretState }) {
  const [value, setValue] = useState("");
  const save = () =>
    unwrap(api.PUT("/api/plugins/{plugin}/secret", { ...named(plugin), body: { name, value } }));
  return (
    <FormDialog title={`Set ${name}`} action="Save" submit={save} onClose={onClose}>
      <TextField
        label="Value"
        type="password"
        autoComplete="off"
        description="Headrace adds it to the requests that it was granted for. Neither the plugin nor you can read it back."
        value={value}
        onChange={setValue}
        isRequired
        autoFocus
      />
    </FormDialog>
  );
}
