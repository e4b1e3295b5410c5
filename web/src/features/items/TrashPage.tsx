import { RotateCcw, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { Refused, unwrap } from "@/api/errors";
import type { Trashed } from "@/api/schema";
import { inItem } from "@/core/draft/drafts";
import { Button, IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Page } from "@/ui/Page";
import { toast } from "@/ui/Toasts";
import { FormDialog } from "../admin/dialogs";
import { ListTable, When } from "../admin/ListTable";
import { fromCursor, useChange, usePaged } from "../admin/paged";
import { kinds } from "./kinds";
import styles from "./Lists.module.css";
import { Name } from "./Name";

export default function TrashPage() {
  const listing = usePaged(
    ["items", "trash"],
    (cursor) => unwrap(api.GET("/api/trash", fromCursor(cursor))),
    ({ items }) => items,
  );
  return (
    <Page title="Trash" note="Items are removed for good 30 days after they are deleted">
      <div className={styles.body}>
        <ListTable
          label="Deleted items"
          listing={listing}
          keyOf={({ id }) => id}
          columns={{
            name: ({ kind, path }) => <Name icon={kinds[kind].icon} name={path} detail={kinds[kind].title} />,
            "deleted by": ({ deleted_by }) => deleted_by,
            deleted: ({ deleted }) => <When time={deleted} />,
            "kept until": ({ expires }) => <When time={expires} to="day" />,
          }}
          actions={(item) => <Actions item={item} />}
          empty={{
            icon: Trash2,
            title: "The trash is empty",
            text: "A deleted item waits here with its drafts, history and runs.",
          }}
        />
      </div>
    </Page>
  );
}

async function restore(id: string, path?: string) {
  const restored = await unwrap(api.POST("/api/trash/{item}/restore", { ...inItem(id), body: { path } }));
  toast("success", `“${restored.path}” is restored.`);
}

function Actions({ item }: { item: Trashed }) {
  const [purging, setPurging] = useState(false);
  // Is set once its own path turns out to be taken.
  const [path, setPath] = useState<string>();
  const putBack = useChange(() =>
    restore(item.id).catch((error) => {
      if (!(error instanceof Refused && error.answer.code === "exists")) throw error;
      setPath(item.path);
    }),
  );
  const purge = useChange(() => unwrap(api.DELETE("/api/trash/{item}", inItem(item.id))));
  return (
    <div className={styles.buttons}>
      <Button icon={RotateCcw} aria-label={`Restore ${item.path}`} onPress={() => putBack.mutate()}>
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
        <FormDialog
          title="Restore under another name"
          action="Restore"
          submit={() => restore(item.id, path)}
          onClose={() => setPath(undefined)}
        >
          <TextField
            label="Name"
            description={`Another ${item.kind} has taken its place.`}
            autoFocus
            value={path}
            onChange={setPath}
          />
        </FormDialog>
      )}
    </div>
  );
}
