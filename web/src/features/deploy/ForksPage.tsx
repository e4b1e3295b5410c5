import { useMutation, useQuery } from "@tanstack/react-query";
import { GitCompareArrows, GitFork, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, tab, workspaceHref } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Fork } from "@/api/schema";
import { href } from "@/core/route";
import { useMay, useSession } from "@/core/session";
import { Button, IconButton } from "@/ui/Button";
import { Confirm, Dialog, DialogActions, DialogForm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Page } from "@/ui/Page";
import { Empty, Notice } from "@/ui/Status";
import { compareHref } from "../items/kinds";
import { refreshItems } from "../items/queries";
import { ActionsCell, NameCell, Table, TimeCell } from "../items/Table";
import { currentFork } from "./fork";

export default function ForksPage() {
  const query = useQuery({ queryKey: ["items", "forks"], queryFn: () => unwrap(api.GET("/api/forks")), staleTime: 0 });
  const [creating, setCreating] = useState(false);
  const create = useMay("edit") && (
    <Button variant="primary" icon={Plus} onPress={() => setCreating(true)}>
      New fork
    </Button>
  );
  return (
    <Page title="Forks" actions={create}>
      <Table
        label="Forks"
        columns={["Name", "Made by", "Made", "Actions"]}
        actionsWidth="wide"
        query={query}
        rows={query.data?.forks.map((fork) => <Row key={fork.id} fork={fork} />) ?? []}
        empty={
          <Empty icon={GitFork} title="No forks yet">
            A fork is a branch of this workspace in which to try changes. Its items, data files and secrets change
            only there, and its schedules do not fire.
          </Empty>
        }
      />
      {creating && <NewFork onClose={() => setCreating(false)} />}
    </Page>
  );
}

function Row({ fork }: { fork: Fork }) {
  const [deleting, setDeleting] = useState(false);
  const { user } = useSession();
  const [mayEdit, mayAdminister] = [useMay("edit"), useMay("administer")];
  const isCurrent = fork.id === tab.workspace;
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/forks/{name}", { params: { path: { name: fork.name } } })),
    onSuccess: () => (isCurrent ? location.assign(workspaceHref(currentFork()?.parent ?? "", href("forks"))) : refreshItems()),
  });
  return (
    <tr>
      <NameCell icon={GitFork} name={fork.name} detail={isCurrent ? "You are here" : undefined} href={workspaceHref(fork.id, href("items"))} />
      <td className="muted">{fork.created_by}</td>
      <TimeCell time={fork.created} />
      <ActionsCell>
        {mayEdit && (
          <Button icon={GitCompareArrows} onPress={() => location.assign(workspaceHref(fork.id, compareHref("fork")))}>
            Compare
          </Button>
        )}
        {(mayAdminister || (mayEdit && fork.created_by === user)) && (
          <IconButton icon={Trash2} label={`Delete the fork ${fork.name}`} onPress={() => setDeleting(true)} />
        )}
        {deleting && (
          <Confirm title="Delete this fork?" action="Delete" onConfirm={remove.mutate} onClose={() => setDeleting(false)}>
            “{fork.name}” will be gone for good, with its runs, its data files and every change that was not deployed
            to its parent.
          </Confirm>
        )}
      </ActionsCell>
    </tr>
  );
}

function NewFork({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const create = useMutation({
    meta: { inline: true },
    mutationFn: () => unwrap(api.POST("/api/forks", { body: { name } })),
    onSuccess: ({ id }) => location.assign(workspaceHref(id, href("items"))),
  });
  return (
    <Dialog title="New fork" size="small" onClose={onClose}>
      <DialogForm onSubmit={() => create.mutate()}>
        <TextField
          label="Name"
          description="It starts from what is deployed, and has the same members."
          placeholder="new-pricing"
          autoFocus
          isRequired
          value={name}
          onChange={(typed) => setName(typed.toLowerCase().replaceAll(" ", "-"))}
        />
        {create.error && <Notice tone="danger">{create.error.message}</Notice>}
        <DialogActions>
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isPending={create.isPending}>
            Create
          </Button>
        </DialogActions>
      </DialogForm>
    </Dialog>
  );
}
