import { ExternalLink, Eye, FileText, X } from "lucide-react";
import { useState } from "react";
import type { ArtifactVersion } from "@/api/schema";
import { Button, IconButton } from "@/ui/Button";
import { Segmented } from "@/ui/Segmented";
import { Empty } from "@/ui/Status";
import { itemHref, kinds, nameOf } from "../items/kinds";
import { Preview } from "../preview/Preview";
import styles from "./Bench.module.css";
import { DocumentView } from "./DocumentView";
import { Edits } from "./Edits";
import { Strip } from "./Strip";
import type { Edit } from "./work";

interface Work {
  edits: Edit[];
  documents: ArtifactVersion[];
}

interface Shown {
  tab: "preview" | "edits" | "documents";
  /** Of an item or a document. By default it is the one that was written last. */
  id?: string;
  version?: number;
}

const latestOf = <T,>(rows: T[], time: (row: T) => string) =>
  rows.toSorted((a, b) => Date.parse(time(a)) - Date.parse(time(b))).at(-1);

/** What the bench shows: whatever the chat wrote last, or else what the user has chosen since. */
export function useShown({ edits, documents }: Work) {
  const written = [
    ...edits.map(
      ({ id, state, updated }) =>
        ({ tab: state === "deleted" ? "edits" : "preview", id, time: updated }) as const,
    ),
    ...documents.map(({ id, saved }) => ({ tab: "documents", id, time: saved }) as const),
  ];
  const latest = latestOf(written, ({ time }) => time);
  const [chosen, choose] = useState<Shown>();
  const [followed, setFollowed] = useState(latest?.time);
  if (followed !== latest?.time) {
    setFollowed(latest?.time);
    // Someone who has turned to the edits or a document may be in the middle of something.
    if (chosen?.tab === "preview") choose(undefined);
  }
  return [chosen ?? latest ?? { tab: "preview" }, choose] as [Shown, (shown: Shown) => void];
}

interface Props {
  chat: string;
  work: Work;
  shown: Shown;
  choose(shown: Shown): void;
  onClose(): void;
}

/** What a chat has made: its items as they are now, their changes, and its documents. */
export function Bench({ chat, work: { edits, documents }, shown, choose, onClose }: Props) {
  const counted = (word: string, { length }: unknown[]) => (length ? `${word} ${length}` : word);
  const tabs = {
    preview: "Preview",
    edits: counted("Edits", edits),
    documents: counted("Documents", documents),
  };
  const items = edits.filter(({ state }) => state !== "deleted");
  const item = items.find(({ id }) => id === shown.id) ?? latestOf(items, ({ updated }) => updated);
  const document = documents.find(({ id }) => id === shown.id) ?? latestOf(documents, ({ saved }) => saved);
  const { tab, version } = shown;
  return (
    <section className={styles.bench} aria-label="What the chat has made">
      <div className={styles.header}>
        <Segmented label="Show" options={tabs} value={tab} onChange={(tab) => choose({ tab })} />
        <span className="spacer" />
        <IconButton icon={X} label="Close the preview" onPress={onClose} />
      </div>
      {tab === "preview" && item && (
        <>
          <div className={styles.bar}>
            <Strip
              label="Items"
              options={items.map(({ id, kind, path }) => ({
                id,
                label: nameOf(path),
                title: path,
                icon: kinds[kind].icon,
              }))}
              value={item.id}
              onChange={(id) => choose({ tab, id })}
            />
            <Button variant="quiet" icon={ExternalLink} onPress={() => location.assign(itemHref(item))}>
              Open
            </Button>
          </div>
          <Preview key={item.id} id={item.id} />
        </>
      )}
      {tab === "preview" && !item && (
        <Empty icon={Eye} title="Nothing to preview">
          An item shows here while the copilot builds it.
        </Empty>
      )}
      {tab === "edits" && <Edits edits={edits} />}
      {tab === "documents" && document && (
        <>
          <div className={styles.bar}>
            <Strip
              label="Documents"
              options={documents.map(({ id, title }) => ({ id, label: title, title, icon: FileText }))}
              value={document.id}
              onChange={(id) => choose({ tab, id })}
            />
          </div>
          <DocumentView
            key={`${document.id} ${version}`}
            chat={chat}
            id={document.id}
            first={version}
            onEdit={() => choose({ ...shown, id: document.id })}
          />
        </>
      )}
      {tab === "documents" && !document && (
        <Empty icon={FileText} title="No documents">
          Ask for a plan or a report, and it is kept here with its versions.
        </Empty>
      )}
    </section>
  );
}
