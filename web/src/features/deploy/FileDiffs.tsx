import type { FileDiff } from "@/api/schema";
import type { Files } from "@/core/draft/files";
import { CodeBlock } from "@/ui/CodeBlock";
import { isBinary } from "../apps/files";
import { CodeDiff } from "../review/CodeDiff";
import styles from "./Deploy.module.css";
import { Embedded, isEmbedded } from "./Embedded";

export function FileDiffs({ diff }: { diff: FileDiff[] }) {
  return diff.map(({ name, kind, lines }) => (
    <div key={name} className={styles.file}>
      <p>
        <code>{name}</code> {kind !== "changed" && <span className="muted">{kind}</span>}
      </p>
      {lines.length > 0 && <Lines name={name} lines={lines} />}
    </div>
  ));
}

function Lines({ name, lines }: Omit<FileDiff, "kind">) {
  if (!isBinary(name) || lines.length > 2 || !lines.every(({ text }) => isEmbedded(text)))
    return <CodeDiff lines={lines} label={`Changes to ${name}`} />;
  return (
    <Embedded
      versions={lines.map(({ kind, text: address }) =>
        kind === "removed"
          ? { label: "Before", address, tone: "danger" }
          : { label: "After", address, tone: "success" },
      )}
    />
  );
}

/** An item's files, but for a pipeline's layout, which is not for reading. */
export function FileTexts({ files }: { files: Files }) {
  return Object.entries(files)
    .filter(([name]) => name !== "layout.json")
    .map(([name, text]) => (
      <div key={name} className={styles.file}>
        <code>{name}</code>
        {isBinary(name) && isEmbedded(text) ? (
          <Embedded versions={[{ label: name, address: text }]} />
        ) : (
          <CodeBlock label={name} text={text} />
        )}
      </div>
    ));
}
