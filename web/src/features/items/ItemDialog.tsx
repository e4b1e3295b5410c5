import { useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Summary } from "@/api/schema";
import { inItem, openDrafts } from "@/core/draft/drafts";
import { Confirm } from "@/ui/Dialog";
import { DeployDialog } from "../deploy/DeployDialog";
import { VersionsDialog } from "../deploy/VersionsDialog";
import { ExportDialog } from "../moving/ExportDialog";
import { discardDraft } from "./queries";
import { RenameDialog } from "./RenameDialog";

export type Asking = "rename" | "delete" | "discard" | "deploy" | "releases" | "saves" | "export";

interface Props {
  item: Summary;
  onClose: () => void;
}

/** The dialog for one of the things that can be done to any item. */
export default function ItemDialog({ asking, ...props }: Props & { asking: Asking }) {
  if (asking === "releases" || asking === "saves") return <VersionsDialog showing={asking} {...props} />;
  const Dialog = {
    rename: RenameDialog,
    delete: Delete,
    discard: Discard,
    deploy: DeployDialog,
    export: ExportDialog,
  }[asking];
  return <Dialog {...props} />;
}

function Delete({ item, onClose }: Props) {
  const remove = useMutation({
    async mutationFn() {
      // What was just typed goes to the trash with the rest. A draft that cannot be saved can still be deleted.
      await openDrafts
        .get(item.id)
        ?.save()
        .catch(() => {});
      await unwrap(api.DELETE("/api/items/{item}", inItem(item.id)));
    },
  });
  return (
    <Confirm title={`Delete this ${item.kind}?`} action="Delete" onConfirm={remove.mutate} onClose={onClose}>
      “{item.path}” goes to the trash{item.release ? " for everyone, and stops running" : ""}. It can be
      restored for 30 days, with its drafts, history and runs.
    </Confirm>
  );
}

function Discard({ item, onClose }: Props) {
  const discard = useMutation({ mutationFn: () => discardDraft(item.id) });
  return (
    <Confirm title="Discard your draft?" action="Discard" onConfirm={discard.mutate} onClose={onClose}>
      “{item.path}” goes back to v{item.release}, which is deployed. Your edits stay in your history.
    </Confirm>
  );
}
