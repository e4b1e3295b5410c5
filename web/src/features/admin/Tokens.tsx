import { Clock, KeyRound, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Token } from "@/api/schema";
import { useMembership, useSession } from "@/core/session";
import { Button, IconButton } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { Confirm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Select } from "@/ui/Select";
import { Badge } from "@/ui/Status";
import { type Closable, FormDialog, ShownOnce, useDialog } from "./dialogs";
import { ListTable, When } from "./ListTable";
import { fromCursor, useChange, usePaged } from "./paged";
import { Section } from "./Section";
import styles from "./Section.module.css";

type Scope = Token["scopes"][number];

const scopes: Record<Scope, string> = {
  view: "View items, files and columns",
  data: "See rows, results and logs; an MCP client hands them to its model",
  run: "Run what is deployed",
  edit: "Edit and deploy",
  administer: "Manage members and settings",
  superadminister: "Manage the server",
};

const lifetimes = [
  { id: "7", label: "7 days" },
  { id: "30", label: "30 days" },
  { id: "90", label: "90 days" },
  { id: "365", label: "1 year" },
  { id: "0", label: "Never" },
];

export default function Tokens() {
  const { dialog, show, onClose } = useDialog();
  const tokens = usePaged(
    ["tokens"],
    (cursor) => unwrap(api.GET("/api/tokens", fromCursor(cursor))),
    (page) => page.tokens,
  );
  const revoke = useChange((token: string) =>
    unwrap(api.DELETE("/api/tokens/{token}", { params: { path: { token } } })),
  );
  const askToRevoke = ({ id, name }: Token) =>
    show(
      <Confirm
        title={`Revoke “${name}”?`}
        action="Revoke"
        onConfirm={() => revoke.mutate(id)}
        onClose={onClose}
      >
        Programs that use it stop working at once.
      </Confirm>,
    );
  return (
    <Section
      title="API tokens"
      lead="A token lets a program act as you in one workspace. It can never do more than you can."
      actions={
        <Button variant="primary" icon={Plus} onPress={() => show(<TokenDialog onClose={onClose} />)}>
          New token
        </Button>
      }
    >
      <ListTable
        label="API tokens"
        listing={tokens}
        keyOf={({ id }) => id}
        columns={{
          name: ({ name }) => <strong>{name}</strong>,
          workspace: ({ workspace }) => workspace,
          scopes: (token) =>
            Object.keys(scopes)
              .filter((scope) => token.scopes.includes(scope as Scope))
              .join(", "),
          "last used": ({ used }) => <When time={used} />,
          expires: ({ expires }) =>
            expires && Date.parse(expires) < Date.now() ? (
              <Badge tone="warning" icon={Clock}>
                Expired
              </Badge>
            ) : (
              <When time={expires} to="day" />
            ),
        }}
        actions={(token) => (
          <IconButton icon={Trash2} label={`Revoke ${token.name}`} onPress={() => askToRevoke(token)} />
        )}
        empty={{
          icon: KeyRound,
          title: "No tokens yet",
          text: "Make one for a script, for push and pull, or for an MCP client.",
        }}
      />
      {dialog}
    </Section>
  );
}

function TokenDialog({ onClose }: Closable) {
  const { permissions } = useSession();
  const [name, setName] = useState("");
  const [days, setDays] = useState("90");
  const [chosen, setChosen] = useState<Scope[]>(["view"]);
  const offered = (Object.keys(scopes) as Scope[]).filter((scope) => permissions.includes(scope));
  return (
    <FormDialog
      title={`New token for ${useMembership().name}`}
      action="Create token"
      submit={() => unwrap(api.POST("/api/tokens", { body: { name, scopes: chosen, days: Number(days) } }))}
      after={({ secret }) => (
        <ShownOnce label="Token" text={secret}>
          Send it in the header <code>Authorization: Bearer …</code>
        </ShownOnce>
      )}
      onClose={onClose}
    >
      <div className={styles.fields}>
        <TextField
          label="Name"
          placeholder="Nightly export"
          value={name}
          onChange={setName}
          isRequired
          autoFocus
        />
        <Select label="Expires after" options={lifetimes} value={days} onChange={setDays} />
      </div>
      <fieldset className={styles.choices}>
        <legend>It may</legend>
        {offered.map((scope) => (
          <Checkbox
            key={scope}
            isDisabled={scope === "view"}
            isSelected={chosen.includes(scope)}
            onChange={(on) => setChosen(on ? [...chosen, scope] : chosen.filter((other) => other !== scope))}
          >
            {scopes[scope]}
          </Checkbox>
        ))}
      </fieldset>
    </FormDialog>
  );
}
