import { Archive, ArchiveRestore, ArrowRight, Boxes, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { api, workspaceHref } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Workspace, WorkspacePatch } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { MenuItem } from "@/ui/Menu";
import { Badge } from "@/ui/Status";
import { type Closable, FormDialog, useDialog } from "./dialogs";
import { ListTable, RowMenu, When } from "./ListTable";
import { useWorkspaces } from "./lists";
import { useChange } from "./paged";
import { Section } from "./Section";
import styles from "./Section.module.css";

const changeWorkspace = ({ id, ...body }: WorkspacePatch & { id: string }) =>
  unwrap(api.PATCH("/api/workspaces/{id}", { params: { path: { id } }, body }));

export default function Workspaces() {
  const { dialog, show, onClose } = useDialog();
  const change = useChange(changeWorkspace);
  const askToArchive = ({ id, name }: Workspace) =>
    show(
      <Confirm
        title={`Archive ${name}?`}
        action="Archive"
        onConfirm={() => change.mutate({ id, archived: true })}
        onClose={onClose}
      >
        Nobody can enter it and its schedules stop, until you restore it. All that it holds is kept.
      </Confirm>,
    );
  const actions = (workspace: Workspace) => (
    <RowMenu name={workspace.name}>
      {!workspace.archived && (
        <MenuItem icon={ArrowRight} href={workspaceHref(workspace.id)}>
          Open
        </MenuItem>
      )}
      <MenuItem icon={Pencil} onAction={() => show(<RenameDialog workspace={workspace} onClose={onClose} />)}>
        Rename…
      </MenuItem>
      {workspace.archived && (
        <MenuItem icon={ArchiveRestore} onAction={() => change.mutate({ id: workspace.id, archived: false })}>
          Restore
        </MenuItem>
      )}
      {!workspace.archived && workspace.id !== "default" && (
        <MenuItem icon={Archive} tone="danger" onAction={() => askToArchive(workspace)}>
          Archive…
        </MenuItem>
      )}
    </RowMenu>
  );
  return (
    <Section
      title="Workspaces"
      lead="Each has its own members, items, secrets and data files."
      actions={
        <Button variant="primary" icon={Plus} onPress={() => show(<CreateDialog onClose={onClose} />)}>
          New workspace
        </Button>
      }
    >
      <ListTable
        label="Workspaces"
        listing={useWorkspaces()}
        keyOf={({ id }) => id}
        columns={{
          name: ({ name, archived }) => (
            <div className={styles.row}>
              <strong>{name}</strong>
              {archived && (
                <Badge tone="warning" icon={Archive}>
                  Archived
                </Badge>
              )}
            </div>
          ),
          id: ({ id }) => <code>{id}</code>,
          created: ({ created }) => <When time={created} to="day" />,
        }}
        actions={actions}
        empty={{ icon: Boxes, title: "No workspaces" }}
      />
      {dialog}
    </Section>
  );
}

function CreateDialog({ onClose }: Closable) {
  const [name, setName] = useState("");
  const [chosenId, setId] = useState<string>();
  const id = chosenId ?? (name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");
  return (
    <FormDialog
      title="New workspace"
      action="Create workspace"
      submit={() => unwrap(api.POST("/api/workspaces", { body: { id, name } }))}
      onClose={onClose}
    >
      <TextField label="Name" value={name} onChange={setName} isRequired autoFocus />
      <TextField
        label="Id"
        description="Its name in addresses, which never changes."
        value={id}
        onChange={setId}
        isRequired
      />
    </FormDialog>
  );
}

function RenameDialog({ workspace, onClose }: Closable & { workspace: Workspace }) {
  const [name, setName] = useState(workspace.name);
  return (
    <FormDialog
      title="Rename workspace"
      action="Rename"
      submit={() => changeWorkspace({ id: workspace.id, name })}
      onClose={onClose}
    >
      <TextField label="Name" value={name} onChange={setName} isRequired autoFocus />
    </FormDialog>
  );
}
