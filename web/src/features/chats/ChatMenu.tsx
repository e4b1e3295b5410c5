import { useMutation, useQuery } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { WorkspaceChat } from "@/api/schema";
import { Confirm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { MenuItem } from "@/ui/Menu";
import { type Closable, FormDialog, useDialog } from "../admin/dialogs";
import { RowMenu } from "../admin/ListTable";
import { inChat } from "../chat/queries";
import { chatQuery, titleOf } from "./queries";

/** Renames or deletes the chat that is open, if it has been made. */
export function ChatMenu({ id, onDeleted }: { id: string; onDeleted(): void }) {
  const { data: chat } = useQuery(chatQuery(id));
  return chat && <ChatActions chat={chat} onDeleted={onDeleted} />;
}

export function ChatActions({ chat, onDeleted }: { chat: WorkspaceChat; onDeleted?(): void }) {
  const { dialog, show, onClose } = useDialog();
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/chats/{chat}", inChat(chat.id))),
    onSuccess: () => onDeleted?.(),
  });
  const confirm = (
    <Confirm title="Delete this chat?" action="Delete" onConfirm={remove.mutate} onClose={onClose}>
      “{titleOf(chat)}” will be gone for good, with its documents and attachments. The drafts that it wrote
      stay.
    </Confirm>
  );
  return (
    <>
      <RowMenu name={titleOf(chat)}>
        <MenuItem icon={Pencil} onAction={() => show(<Rename chat={chat} onClose={onClose} />)}>
          Rename…
        </MenuItem>
        <MenuItem icon={Trash2} tone="danger" onAction={() => show(confirm)}>
          Delete…
        </MenuItem>
      </RowMenu>
      {dialog}
    </>
  );
}

function Rename({ chat, onClose }: Closable & { chat: WorkspaceChat }) {
  const [title, setTitle] = useState(chat.title);
  const rename = () => unwrap(api.PATCH("/api/chats/{chat}", { ...inChat(chat.id), body: { title } }));
  return (
    <FormDialog title="Rename chat" action="Rename" submit={rename} onClose={onClose}>
      <TextField
        label="Title"
        autoFocus
        isRequired
        maxLength={200}
        value={title}
        onChange={setTitle}
        onFocus={(event) => event.target.select()}
      />
    </FormDialog>
  );
}
