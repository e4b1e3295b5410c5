import { Pencil, Plus, Trash2, UsersRound } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Group } from "@/api/schema";
import { Button, IconButton } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { Confirm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { nameRule } from "../account/fields";
import { type Closable, FormDialog, useDialog } from "./dialogs";
import { ListTable } from "./ListTable";
import { useGroups, useMembers } from "./lists";
import { useChange, useWhole } from "./paged";
import { Section } from "./Section";
import styles from "./Section.module.css";

const named = (group: string) => ({ params: { path: { group } } });

export default function Groups() {
  const { dialog, show, onClose } = useDialog();
  const remove = useChange((group: string) => unwrap(api.DELETE("/api/groups/{group}", named(group))));
  const edit = (group?: Group) => show(<GroupDialog group={group} onClose={onClose} />);
  const askToDelete = (name: string) =>
    show(
      <Confirm
        title={`Delete ${name}?`}
        action="Delete"
        onConfirm={() => remove.mutate(name)}
        onClose={onClose}
      >
        Its members lose what folders grant to the group.
      </Confirm>,
    );
  return (
    <Section
      title="Groups"
      lead="Grant a folder to a group, and its members follow. The built-in group “all” holds every member."
      actions={
        <Button variant="primary" icon={Plus} onPress={() => edit()}>
          New group
        </Button>
      }
    >
      <ListTable
        label="Groups"
        listing={useGroups()}
        keyOf={({ name }) => name}
        columns={{
          name: ({ name }) => <strong>{name}</strong>,
          members: ({ members }) => members.join(", ") || <span className="muted">Nobody</span>,
        }}
        actions={(group) => (
          <>
            <IconButton icon={Pencil} label={`Edit ${group.name}`} onPress={() => edit(group)} />
            <IconButton
              icon={Trash2}
              label={`Delete ${group.name}`}
              onPress={() => askToDelete(group.name)}
            />
          </>
        )}
        empty={{
          icon: UsersRound,
          title: "No groups yet",
          text: "Make one for each team that shares folders.",
        }}
      />
      {dialog}
    </Section>
  );
}

function GroupDialog({ group, onClose }: Closable & { group?: Group }) {
  const everyone = useWhole(useMembers()).rows ?? [];
  const groups = useWhole(useGroups()).rows ?? [];
  const [name, setName] = useState(group?.name ?? "");
  const [members, setMembers] = useState(group?.members ?? []);
  async function save() {
    if (!group && groups.some((other) => other.name === name))
      throw new Error(`There is already a group “${name}”.`);
    await unwrap(api.PUT("/api/groups/{group}", { ...named(name), body: { members } }));
  }
  return (
    <FormDialog title={group ? `Edit ${name}` : "New group"} action="Save" submit={save} onClose={onClose}>
      {!group && (
        <TextField label="Name" description={nameRule} value={name} onChange={setName} isRequired autoFocus />
      )}
      <fieldset className={styles.choices}>
        <legend>Members</legend>
        {everyone.map(({ name: user, role }) => (
          <Checkbox
            key={user}
            isSelected={members.includes(user)}
            onChange={(on) => setMembers(on ? [...members, user] : members.filter((other) => other !== user))}
          >
            {user} <span className="muted">{role}</span>
          </Checkbox>
        ))}
      </fieldset>
    </FormDialog>
  );
}
