import { Mail, X } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { useMembership } from "@/core/session";
import { IconButton } from "@/ui/Button";
import { TextField } from "@/ui/Field";
import { Select } from "@/ui/Select";
import { type Role, roleOptions, roles } from "../account/roles";
import { type Closable, FormDialog, LinkShownOnce } from "./dialogs";
import { ListTable, When } from "./ListTable";
import { fromCursor, useChange, usePaged } from "./paged";
import { Section } from "./Section";

export function Invitations() {
  const invitations = usePaged(
    ["invitations"],
    (cursor) => unwrap(api.GET("/api/invitations", fromCursor(cursor))),
    (page) => page.invitations,
  );
  const withdraw = useChange((invitation: string) =>
    unwrap(api.DELETE("/api/invitations/{invitation}", { params: { path: { invitation } } })),
  );
  return (
    <Section title="Invitations">
      <ListTable
        label="Invitations"
        listing={invitations}
        keyOf={({ id }) => id}
        columns={{
          for: (invitation) => invitation.for || <span className="muted">Anyone with the link</span>,
          role: ({ role }) => roles[role].label,
          "invited by": ({ by }) => by,
          expires: ({ expires }) => <When time={expires} />,
        }}
        actions={({ id }) => (
          <IconButton icon={X} label="Withdraw the invitation" onPress={() => withdraw.mutate(id)} />
        )}
        empty={{
          icon: Mail,
          title: "None is waiting",
          text: "An invitation is a link that lets one person in.",
        }}
      />
    </Section>
  );
}

export function RoleField({ value, onChange }: { value: Role; onChange(role: Role): void }) {
  return (
    <Select
      label="Role"
      description={roles[value].can}
      options={roleOptions}
      value={value}
      onChange={(role) => onChange(role as Role)}
    />
  );
}

export function InviteDialog({ onClose }: Closable) {
  const [note, setNote] = useState("");
  const [role, setRole] = useState<Role>("developer");
  return (
    <FormDialog
      title={`Invite someone to ${useMembership().name}`}
      action="Create link"
      submit={() => unwrap(api.POST("/api/invitations", { body: { for: note, role } }))}
      after={(link) => <LinkShownOnce link={link} />}
      onClose={onClose}
    >
      <TextField
        label="For"
        description="A note for the list. Headrace sends no email: you pass the link on."
        value={note}
        onChange={setNote}
        autoFocus
      />
      <RoleField value={role} onChange={setRole} />
    </FormDialog>
  );
}
