import { Cable, Pencil, Plus, Unplug } from "lucide-react";
import { useState } from "react";
import { api, baseUrl } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { OutsideServer } from "@/api/schema";
import { href } from "@/core/route";
import { useMay } from "@/core/session";
import { Button, IconButton } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { CopyButton } from "@/ui/CopyButton";
import { Confirm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Badge, Notice } from "@/ui/Status";
import { type Closable, FormDialog, useDialog } from "./dialogs";
import { ListTable } from "./ListTable";
import { useChange, usePaged } from "./paged";
import { Section } from "./Section";
import styles from "./Section.module.css";

const named = (server: string) => ({ params: { path: { server } } });

export default function Mcp() {
  const address = `${baseUrl}mcp`;
  return (
    <>
      <Section
        title="Use Headrace from an MCP client"
        lead="Another program’s model can check, propose and run here, with one of your API tokens as its bearer token."
        actions={<Button onPress={() => location.assign(href("settings", "tokens"))}>API tokens</Button>}
      >
        <div className={styles.fields}>
          <TextField label="Address" value={address} isReadOnly />
          <CopyButton label="Copy the address" text={address} />
        </div>
        <Notice tone="accent">
          That model gets rows, results and logs only if the token may see data. Otherwise it sees what the
          copilot does.
        </Notice>
      </Section>
      {useMay("administer") && <OutsideServers />}
    </>
  );
}

function OutsideServers() {
  const { dialog, show, onClose } = useDialog();
  const listing = usePaged<{ servers: OutsideServer[]; next?: string }, OutsideServer>(
    ["mcp servers"],
    () => unwrap(api.GET("/api/mcp-servers")),
    ({ servers }) => servers,
  );
  const detach = useChange((name: string) => unwrap(api.DELETE("/api/mcp-servers/{server}", named(name))));
  const attach = (server?: OutsideServer) => show(<AttachDialog server={server} onClose={onClose} />);
  const askToDetach = (name: string) =>
    show(
      <Confirm
        title={`Detach ${name}?`}
        action="Detach"
        onConfirm={() => detach.mutate(name)}
        onClose={onClose}
      >
        Chats and workflows lose its tools, and its token is deleted.
      </Confirm>,
    );
  return (
    <Section
      title="Other servers’ tools"
      lead="The copilot and workflows can use them. A chat asks before it reaches the server, and before a tool changes anything."
      actions={
        <Button variant="primary" icon={Plus} onPress={() => attach()}>
          Attach a server
        </Button>
      }
    >
      <ListTable
        label="MCP servers"
        listing={listing}
        keyOf={({ name }) => name}
        columns={{
          name: ({ name }) => <strong>{name}</strong>,
          address: ({ url }) => <code>{url}</code>,
          tools: ({ tools }) => (
            <div className={styles.row}>
              {tools.map(({ name, read_only }) => (
                <Badge
                  key={name}
                  tone={read_only ? "neutral" : "warning"}
                  icon={read_only ? undefined : Pencil}
                >
                  {name}
                </Badge>
              ))}
            </div>
          ),
        }}
        actions={(server) => (
          <>
            <IconButton icon={Pencil} label={`Edit ${server.name}`} onPress={() => attach(server)} />
            <IconButton
              icon={Unplug}
              label={`Detach ${server.name}`}
              onPress={() => askToDetach(server.name)}
            />
          </>
        )}
        empty={{ icon: Cable, title: "No server is attached" }}
      />
      {dialog}
    </Section>
  );
}

function AttachDialog({ server, onClose }: Closable & { server?: OutsideServer }) {
  const [name, setName] = useState(server?.name ?? "");
  const [url, setUrl] = useState(server?.url ?? "");
  const [token, setToken] = useState("");
  const [open, setOpen] = useState(server?.open ?? false);
  const body = { url, open, token: token || undefined };
  return (
    <FormDialog
      title={server ? `Attach ${name} again` : "Attach an MCP server"}
      action="Attach"
      submit={() => unwrap(api.PUT("/api/mcp-servers/{server}", { ...named(name), body }))}
      onClose={onClose}
    >
      {!server && (
        <TextField
          label="Name"
          placeholder="crm"
          description="It starts the names of its tools."
          value={name}
          onChange={setName}
          isRequired
          autoFocus
        />
      )}
      <TextField
        label="Its address"
        placeholder="https://example.com/mcp"
        value={url}
        onChange={setUrl}
        isRequired
      />
      <TextField
        label="Bearer token"
        type="password"
        autoComplete="new-password"
        placeholder={server?.has_token && url === server.url ? "Saved; leave empty to keep it" : "Optional"}
        value={token}
        onChange={setToken}
      />
      <Checkbox isSelected={open} onChange={setOpen}>
        It returns no records, so a model may read its results unasked
      </Checkbox>
    </FormDialog>
  );
}
