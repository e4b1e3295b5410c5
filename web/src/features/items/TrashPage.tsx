import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { RotateCcw, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { Refused, unwrap } from "@/api/errors";
import type { Trashed } from "@/api/schema";
import { inItem } from "@/core/draft/drafts";
import { Button, IconButton } from "@/ui/Button";
import { Confirm, Dialog, DialogActions, DialogForm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Page } from "@/ui/Page";
import { Empty, Notice } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { kinds } from "./kinds";
import { refreshItems } from "./queries";
import { ActionsCell, NameCell, Table, TimeCell } from "./Table";

export default function TrashPage() {
  const query = useInfiniteQuery({
    queryKey: ["items", "trash"],
    queryFn: ({ pageParam: cursor }) => unwrap(api.GET("/api/trash", { params: { query: { cursor } } })),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
    staleTime: 0,
  });
  const items = query.data?.pages.flatMap((page) => page.items) ?? [];
  return (
    <Page title="Trash" note="Items are removed for good 30 days after they are deleted">
      <Table
        label="Deleted items"
        columns={["Name", "Deleted by", "Deleted", "Removed", "Actions"]}
        actionsWidth="wide"
        query={query}
        rows={items.map((item) => <Row key={item.id} item={item} />)}
        empty={
          <Empty icon={Trash2} title="The trash is empty">
            A deleted item waits here with its drafts, history and runs.
          </Empty>
        }
      />
    </Page>
  );
}

function Row({ item }: { item: Trashed }) {
  const [purging, setPurging] = useState(false);
  // Is set once its own path turns out to be taken.
  const [path, setPath] = useState<string>();
  const restore = useMutation({
    meta: { inline: true },
    mutationFn: () => unwrap(api.POST("/api/trash/{item}/restore", { ...inItem(item.id), body: { path } })),
    onSuccess: (restored) => toast("success", `“${restored.path}” is restored.`),
    onError(error) {
      if (error instanceof Refused && error.answer.code === "exists") setPath(path ?? item.path);
      else if (path === undefined) toast("danger", error.message);
    },
  });
  const purge = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/trash/{item}", inItem(item.id))),
    onSuccess: refreshItems,
  });
  return (
    <tr>
      <NameCell icon={kinds[item.kind].icon} name={item.path} detail={kinds[item.kind].title} />
      <td className="muted">{item.deleted_by}</td>
      <TimeCell time={item.deleted} />
      <TimeCell time={item.expires} />
      <ActionsCell>
        <Button icon={RotateCcw} aria-label={`Restore ${item.path}`} onPress={() => restore.mutate()}>
          Restore
        </Button>
        <IconButton icon={Trash2} label={`Remove ${item.path} for good`} onPress={() => setPurging(true)} />
        {purging && (
          <Confirm
            title="Remove it for good?"
            action="Remove"
            onConfirm={purge.mutate}
            onClose={() => setPurging(false)}
          >
            “{item.path}” will be gone, with everybody’s drafts, its history, runs and chats. Data files stay.
          </Confirm>
        )}
        {path !== undefined && (
          <Dialog title="Restore under another name" size="small" onClose={() => setPath(undefined)}>
            <DialogForm onSubmit={() => restore.mutate()}>
              {restore.error && <Notice tone="warning">{restore.error.message}</Notice>}
              <TextField label="Name" autoFocus value={path} onChange={setPath} />
              <DialogActions>
                <Button type="submit" variant="primary" isPending={restore.isPending}>
                  Restore
                </Button>
              </DialogActions>
            </DialogForm>
          </Dialog>
        )}
      </ActionsCell>
    </tr>
  );
}
