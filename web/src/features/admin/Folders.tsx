import { FolderLock, LockOpen, Pencil, Plus, UserRound, UsersRound } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Grant, RestrictedFolder } from "@/api/schema";
import { Button, IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Segmented } from "@/ui/Segmented";
import { Badge } from "@/ui/Status";
import { type Closable, FormDialog, useDialog } from "./dialogs";
import { ListTable } from "./ListTable";
import { useGroups, useMembers } from "./lists";
import { fromCursor, useChange, usePaged, useWhole } from "./paged";
import { Section } from "./Section";
import styles from "./Section.module.css";

type Grantee = Pick<Grant, "kind" | "name">;

const icons = { user: UserRound, group: UsersRound };
const levels = { none: "No grant", read: "Read", write: "Write" };
const keyOf = ({ kind, name }: Grantee) => `${kind} ${name}`;

function useFolders() {
  return usePaged(
    ["grants"],
    (cursor) => unwrap(api.GET("/api/grants", fromCursor(cursor))),
    (page) => page.folders,
  );
}

export default function Folders() {
  const { dialog, show, onClose } = useDialog();
  const lift = useChange((path: string) =>
    unwrap(api.DELETE("/api/grants", { params: { query: { path } } })),
  );
  const edit = (folder?: RestrictedFolder) => show(<GrantsDialog folder={folder} onClose={onClose} />);
  const askToLift = (path: string) =>
    show(
      <Confirm title={`Open ${path}?`} action="Open it" onConfirm={() => lift.mutate(path)} onClose={onClose}>
        Its items, secrets included, become open to every member, unless a folder above it is restricted.
      </Confirm>,
    );
  return (
    <Section
      title="Folders"
      lead="Every member can use what is in a folder, until you restrict it. Then its items, secrets and runs are for admins and those whom it grants. Each user's folder under u/ is always private."
      actions={
        <Button variant="primary" icon={Plus} onPress={() => edit()}>
          Restrict a folder
        </Button>
      }
    >
      <ListTable
        label="Restricted folders"
        listing={useFolders()}
        keyOf={({ path }) => path}
        columns={{
          folder: ({ path }) => <strong>{path}</strong>,
          write: ({ grants }) => <Grantees grants={grants} level="write" />,
          read: ({ grants }) => <Grantees grants={grants} level="read" />,
        }}
        actions={(folder) => (
          <>
            <IconButton
              icon={Pencil}
              label={`Edit the grants of ${folder.path}`}
              onPress={() => edit(folder)}
            />
            <IconButton
              icon={LockOpen}
              label={`Open ${folder.path} to all`}
              onPress={() => askToLift(folder.path)}
            />
          </>
        )}
        empty={{
          icon: FolderLock,
          title: "No folder is restricted",
          text: "Restrict one to choose who reads and writes it.",
        }}
      />
      {dialog}
    </Section>
  );
}

function Grantees({ grants, level }: { grants: Grant[]; level: Grant["level"] }) {
  const granted = grants.filter((grant) => grant.level === level);
  if (granted.length === 0)
    return <span className="muted">{level === "write" ? "Admins only" : "Nobody else"}</span>;
  return (
    <div className={styles.row}>
      {granted.map((grant) => (
        <Badge key={keyOf(grant)} tone="neutral" icon={icons[grant.kind]}>
          {grant.name}
        </Badge>
      ))}
    </div>
  );
}

function GrantsDialog({ folder, onClose }: Closable & { folder?: RestrictedFolder }) {
  const folders = useWhole(useFolders()).rows ?? [];
  const groups = useWhole(useGroups()).rows ?? [];
  const members = useWhole(useMembers()).rows ?? [];
  const [path, setPath] = useState(folder?.path ?? "");
  const [grants, setGrants] = useState(folder?.grants ?? []);
  const grantees: Grantee[] = [
    ...[{ name: "all" }, ...groups].map(({ name }) => ({ kind: "group" as const, name })),
    ...members.filter(({ superadmin }) => !superadmin).map(({ name }) => ({ kind: "user" as const, name })),
  ];
  function grant(grantee: Grantee, level: keyof typeof levels) {
    const others = grants.filter((other) => keyOf(other) !== keyOf(grantee));
    setGrants(level === "none" ? others : [...others, { ...grantee, level }]);
  }
  async function save() {
    if (!folder && folders.some((other) => other.path === path))
      throw new Error(`${path} is already restricted.`);
    await unwrap(api.PUT("/api/grants", { body: { path, grants } }));
  }
  return (
    <FormDialog
      title={folder ? `Grants of ${path}` : "Restrict a folder"}
      action="Save"
      submit={save}
      onClose={onClose}
    >
      {!folder && (
        <TextField
          label="Folder"
          placeholder="f/finance"
          description="The start of its items' paths. It need not hold any yet."
          value={path}
          onChange={setPath}
          isRequired
          autoFocus
        />
      )}
      <fieldset className={styles.choices}>
        <legend>Groups and users</legend>
        {grantees.map((grantee) => {
          const Icon = icons[grantee.kind];
          return (
            <div key={keyOf(grantee)} className={styles.row}>
              <Icon className="muted" />
              <span className="truncate spacer">{grantee.name}</span>
              <Segmented
                label={`Access of the ${keyOf(grantee)}`}
                options={levels}
                value={grants.find((other) => keyOf(other) === keyOf(grantee))?.level ?? "none"}
                onChange={(level) => grant(grantee, level)}
              />
            </div>
          );
        })}
      </fieldset>
      <p className={styles.hint}>
        The best of a member's grants counts. Reading includes running, and using the folder's secrets.
      </p>
    </FormDialog>
  );
}
