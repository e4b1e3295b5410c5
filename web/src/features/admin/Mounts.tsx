import { HardDrive, Lock, Pencil, Plus, Unplug } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Mount, Workspace } from "@/api/schema";
import { useMembership } from "@/core/session";
import { Button, IconButton } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { Confirm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Select } from "@/ui/Select";
import { Badge } from "@/ui/Status";
import { type Closable, FormDialog, useDialog } from "./dialogs";
import { ListTable } from "./ListTable";
import { useWorkspaces } from "./lists";
import { useChange, useWhole } from "./paged";
import { Section } from "./Section";
import styles from "./Section.module.css";

type Placed = Mount & { workspace: Workspace };

export default function Mounts() {
  const { dialog, show, onClose } = useDialog();
  const workspaces = useWhole(useWorkspaces());
  const rows = workspaces.rows?.flatMap((workspace) =>
    (workspace.mounts ?? []).map((mount) => ({ ...mount, workspace })),
  );
  const unmount = useChange(({ workspace: { id }, name }: Placed) =>
    unwrap(api.DELETE("/api/workspaces/{id}/mounts/{name}", { params: { path: { id, name } } })),
  );
  const edit = (mount?: Placed) => show(<MountDialog mount={mount} onClose={onClose} />);
  const askToUnmount = (mount: Placed) =>
    show(
      <Confirm
        title={`Unmount ${mount.name}?`}
        action="Unmount"
        onConfirm={() => unmount.mutate(mount)}
        onClose={onClose}
      >
        Pipelines that use it stop working. The folder itself is left as it is.
      </Confirm>,
    );
  return (
    <Section
      title="Mounts"
      lead="A mount shows a folder of the server among a workspace's files. Every member of that workspace can read it, except for its hidden files."
      actions={
        <Button variant="primary" icon={Plus} onPress={() => edit()}>
          Mount a folder
        </Button>
      }
    >
      <ListTable
        label="Mounts"
        listing={{ ...workspaces, rows }}
        keyOf={({ workspace, name }) => `${workspace.id}/${name}`}
        columns={{
          name: ({ name }) => <strong>{name}/</strong>,
          workspace: ({ workspace }) => workspace.name,
          folder: ({ dir }) => <code>{dir}</code>,
          access: (mount) => (
            <Badge tone={mount.read_only ? "neutral" : "warning"} icon={mount.read_only ? Lock : Pencil}>
              {mount.read_only ? "Read-only" : "Writable"}
            </Badge>
          ),
        }}
        actions={(mount) => (
          <>
            <IconButton icon={Pencil} label={`Edit ${mount.name}`} onPress={() => edit(mount)} />
            <IconButton icon={Unplug} label={`Unmount ${mount.name}`} onPress={() => askToUnmount(mount)} />
          </>
        )}
        empty={{
          icon: HardDrive,
          title: "No mounts",
          text: "Mount a folder to use its files where they are, with no upload.",
        }}
      />
      {dialog}
    </Section>
  );
}

function MountDialog({ mount, onClose }: Closable & { mount?: Placed }) {
  const workspaces = useWhole(useWorkspaces()).rows ?? [];
  const current = useMembership();
  const [id, setId] = useState(mount?.workspace.id ?? current.id);
  const [name, setName] = useState(mount?.name ?? "");
  const [dir, setDir] = useState(mount?.dir ?? "");
  const [readOnly, setReadOnly] = useState(mount?.read_only ?? true);
  async function save() {
    const others = workspaces.find((workspace) => workspace.id === id)?.mounts ?? [];
    if (!mount && others.some((other) => other.name === name))
      throw new Error(`There is already a mount “${name}”.`);
    const body = { name, dir, read_only: readOnly };
    await unwrap(api.POST("/api/workspaces/{id}/mounts", { params: { path: { id } }, body }));
  }
  return (
    <FormDialog
      title={mount ? `Edit ${name}` : "Mount a folder"}
      action="Save"
      submit={save}
      onClose={onClose}
    >
      <TextField
        label="Folder on the server"
        placeholder="/srv/exports"
        value={dir}
        onChange={setDir}
        isRequired
        autoFocus
      />
      {!mount && (
        <div className={styles.fields}>
          <Select
            label="Workspace"
            options={workspaces.map(({ id, name }) => ({ id, label: name }))}
            value={id}
            onChange={setId}
          />
          <TextField
            label="Name among its files"
            placeholder="exports"
            value={name}
            onChange={setName}
            isRequired
          />
        </div>
      )}
      <Checkbox isSelected={readOnly} onChange={setReadOnly}>
        Read-only
      </Checkbox>
    </FormDialog>
  );
}
