import { Database, Eye, FileText, Table2, X } from "lucide-react";
import type { ReactNode } from "react";
import { formatBytes } from "@/core/format";
import { useMay } from "@/core/session";
import { Button, IconButton } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import { upload } from "../files/uploads";
import styles from "./Attached.module.css";
import { admitAll } from "./admit";
import { type Attachment, detach, dismissRemarks, useAttached, useRemarks } from "./attachments";
import { Thumbnail } from "./Thumbnail";
import { addText, focusChat } from "./unsent";

/** What will go with the next message, and what the model will see of it. */
export default function Attached({ chat, unseen }: { chat: string; unseen: boolean }) {
  const {
    picture: pictures,
    text: texts,
    table: tables,
  } = Object.groupBy(useAttached(chat), ({ kind }) => kind);
  return (
    <div className={styles.attached}>
      <Remarks chat={chat} />
      {tables && <TableOffer chat={chat} tables={tables} />}
      {pictures && (
        <ul aria-label="Attached pictures">
          {pictures.map((picture) => (
            <li key={picture.id} className={styles.picture}>
              <Thumbnail url={picture.url ?? ""} name={picture.file.name} />
              <Remove chat={chat} attachment={picture} />
            </li>
          ))}
        </ul>
      )}
      {texts && (
        <ul aria-label="Attached files">
          {texts.map((text) => (
            <FileChip key={text.id} name={text.file.name} bytes={text.file.size}>
              <Remove chat={chat} attachment={text} />
            </FileChip>
          ))}
        </ul>
      )}
      {(pictures || texts) && (
        <p className={styles.caution} role="status">
          <Eye />
          {unseen
            ? "This model reads only text. Remove the pictures, or switch the model."
            : cautionOf(pictures, texts)}
        </p>
      )}
    </div>
  );
}

function Remarks({ chat }: { chat: string }) {
  return useRemarks(chat).map((remark) => {
    function dismiss() {
      dismissRemarks(chat, [remark]);
      focusChat(chat);
    }
    const close = <IconButton icon={X} label="Dismiss message" onPress={dismiss} />;
    return (
      <Notice key={remark.text} tone={remark.tone} actions={close}>
        {remark.text}
      </Notice>
    );
  });
}

function cautionOf(pictures?: Attachment[], texts?: Attachment[]): string {
  if (!texts) return "The model will see all that a picture shows, data included.";
  return `The model may read all of a file, for the rest of this chat${pictures ? ", and sees all that a picture shows" : ""}.`;
}

export function FileChip({ name, bytes, children }: { name: string; bytes: number; children?: ReactNode }) {
  return (
    <li className={styles.chip} title={name}>
      <FileText />
      <span className="truncate">{name}</span>
      <small>{formatBytes(bytes)}</small>
      {children}
    </li>
  );
}

function Remove({ chat, attachment }: { chat: string; attachment: Attachment }) {
  return (
    <IconButton
      icon={X}
      label={`Remove ${attachment.file.name}`}
      onPress={() => settle(chat, [attachment])}
    />
  );
}

/** The button that was pressed goes too, so the focus returns to the message. */
function settle(chat: string, gone: Attachment[]) {
  detach(chat, gone);
  focusChat(chat);
}

function TableOffer({ chat, tables }: { chat: string; tables: Attachment[] }) {
  const mayUpload = useMay("edit");
  const files = tables.map(({ file }) => file);
  const names = files.map(({ name }) => name).join(", ");
  function addAsData() {
    settle(chat, tables);
    addText(chat, `${names} `, " ");
    upload(files);
  }
  function attachAsText() {
    settle(chat, tables);
    admitAll(chat, files, "text");
  }
  return (
    <section className={styles.offer} aria-label="Table files" data-tone="accent">
      <header>
        <Table2 />
        <strong className="truncate spacer" title={names}>
          {names}
        </strong>
        <IconButton icon={X} label={`Remove ${names}`} onPress={() => settle(chat, tables)} />
      </header>
      <p role="status">
        {mayUpload && "Of a data source, the model sees only the columns. "}Of a text file, it may read every
        row.
      </p>
      <footer>
        {mayUpload && (
          <Button variant="primary" icon={Database} onPress={addAsData}>
            Add as data
          </Button>
        )}
        <Button onPress={attachAsText}>Attach as text</Button>
      </footer>
    </section>
  );
}
