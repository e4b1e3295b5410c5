import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { ChevronDown, Download, History, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Artifact, Revision } from "@/api/schema";
import { saveFile } from "@/core/download";
import { formatAgo } from "@/core/format";
import { Button, IconButton } from "@/ui/Button";
import { CopyButton } from "@/ui/CopyButton";
import { Confirm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Menu } from "@/ui/Menu";
import { MenuChoices } from "@/ui/MenuChoices";
import { Loading, Notice } from "@/ui/Status";
import { type Closable, FormDialog, useDialog } from "../admin/dialogs";
import { Prose } from "../prose/Prose";
import styles from "./Bench.module.css";

interface Props {
  chat: string;
  id: string;
  /** The version to show first. By default it follows the latest. */
  first?: number;
  /** The user has begun to change it. */
  onEdit?(): void;
}

/** A chat's Markdown document, with its versions. */
export function DocumentView({ chat, id, first, onEdit }: Props) {
  const [version, setVersion] = useState(first);
  const path = { chat, artifact: id };
  const { data: document, error } = useQuery({
    queryKey: ["chat", chat, "artifacts", id, version],
    queryFn: () =>
      unwrap(api.GET("/api/chats/{chat}/artifacts/{artifact}", { params: { path, query: { version } } })),
    placeholderData: keepPreviousData,
  });
  async function revise(body: Revision) {
    await unwrap(api.PUT("/api/chats/{chat}/artifacts/{artifact}", { params: { path }, body }));
    setVersion(undefined);
  }
  const restore = useMutation({ mutationFn: revise });
  const remove = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/chats/{chat}/artifacts/{artifact}", { params: { path } })),
  });
  const [editing, setEditing] = useState<Artifact>();
  const { dialog, show, onClose } = useDialog();
  if (error) {
    const toLatest = version && <Button onPress={() => setVersion(undefined)}>Show the latest</Button>;
    return (
      <Notice tone="danger" actions={toLatest}>
        {error.message}
      </Notice>
    );
  }
  if (!document) return <Loading>Loading…</Loading>;

  const { title, text, html, versions } = document;
  const latest = versions[0]?.version ?? 0;
  const options = versions.map((kept) => ({
    id: String(kept.version),
    label: `Version ${kept.version}`,
    note: `${kept.turn ? "Copilot" : "You"}, ${formatAgo(kept.saved)}`,
  }));
  function edit(shown: Artifact) {
    onEdit?.();
    setEditing(shown);
  }
  const confirm = (
    <Confirm title="Delete this document?" action="Delete" onConfirm={remove.mutate} onClose={onClose}>
      “{title}” will be gone for good, with all of its versions.
    </Confirm>
  );
  return (
    <>
      <div className={styles.tools}>
        <Menu
          trigger={
            <Button variant="quiet">
              Version {document.version} of {latest} <ChevronDown />
            </Button>
          }
        >
          <MenuChoices
            title="Versions"
            options={options}
            chosen={[String(document.version)]}
            onPick={(picked) => setVersion(Number(picked) === latest ? undefined : Number(picked))}
          />
        </Menu>
        {document.version < latest && (
          <Button
            icon={History}
            isPending={restore.isPending}
            onPress={() => restore.mutate({ title, text, base: latest })}
          >
            Restore
          </Button>
        )}
        <span className="spacer" />
        {document.version === latest && (
          <IconButton icon={Pencil} label="Edit the document" onPress={() => edit(document)} />
        )}
        <CopyButton label="Copy as Markdown" text={text} />
        <IconButton
          icon={Download}
          label="Download as Markdown"
          onPress={() => saveFile(`${title}.md`, new Blob([text]))}
        />
        <IconButton icon={Trash2} label="Delete the document" onPress={() => show(confirm)} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <article className={styles.document} aria-label={title} tabIndex={0}>
        <Prose html={html} />
      </article>
      {dialog}
      {editing && (
        <Editing document={editing} latest={latest} save={revise} onClose={() => setEditing(undefined)} />
      )}
    </>
  );
}

interface EditingProps extends Closable {
  document: Artifact;
  latest: number;
  save(revision: Revision): Promise<void>;
}

function Editing({ document, latest, save, onClose }: EditingProps) {
  const [title, setTitle] = useState(document.title);
  const [text, setText] = useState(document.text);
  return (
    <FormDialog
      title="Edit the document"
      size="large"
      action="Save as a new version"
      submit={() => save({ title, text, base: latest })}
      onClose={onClose}
    >
      <TextField label="Title" isRequired value={title} onChange={setTitle} />
      <TextField label="Markdown" rows={18} autoFocus value={text} onChange={setText} />
      {latest > document.version && (
        <Notice tone="warning">
          Version {latest} was saved while you were editing. Yours will follow it, and it stays among the
          versions.
        </Notice>
      )}
    </FormDialog>
  );
}
