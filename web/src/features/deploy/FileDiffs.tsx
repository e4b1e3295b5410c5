import type { FileDiff } from "@/api/schema";
import type { Files } from "@/core/draft/files";
import { CodeBlock } from "@/ui/CodeBlock";
import { CodeDiff } from "../review/CodeDiff";
import styles from "./Deploy.module.css";

export function FileDiffs({ diff }: { diff: FileDiff[] }) {
  return diff.map(({ name, kind, lines }) => (
    <div key={name} className={styles.file}>
      <p>
        <code>{name}</code> {kind !== "changed" && <span className="muted">{kind}</span>}
      </p>
      {lines.length > 0 && <CodeDiff lines={lines} label={`Changes to ${name}`} />}
    </div>
  ));
}

/** An item's files, but for a pipeline's layout, which is not for reading. */
export function FileTexts({ files }: { files: Files }) {
  return Object.entries(files)
    .filter(([name]) => name !== "layout.json")
    .map(([name, text]) => (
      <div key={name} className={styles.file}>
        <code>{name}</code>
        <CodeBlock label={name} text={text} />
      </div>
    ));
}
