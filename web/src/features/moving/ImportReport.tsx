import type { ImportedFlow } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Dialog, DialogActions } from "@/ui/Dialog";
import { Badge, toneIcons } from "@/ui/Status";
import { useUploads } from "../files/uploads";
import styles from "./Moving.module.css";

const close = () => useUploads.setState(({ imported }) => ({ imported: imported.slice(1) }));

/** Lists the nodes of a flow that did not carry over as they were. */
export default function ImportReport({ item, notes }: ImportedFlow) {
  const missing = notes.filter((note) => note.missing);
  const summary = ["Every node was converted", "One node was not converted"][missing.length];
  return (
    <Dialog title={`Imported “${item.path}”`} size="large" onClose={close}>
      <p className="muted">
        {summary ?? `${missing.length} nodes were not converted`}. These notes are also comments in the code.
      </p>
      <ul className={styles.findings} aria-label="Notes">
        {[...missing, ...notes.filter((note) => !note.missing)].map((note) => {
          const tone = note.missing ? "warning" : "neutral";
          return (
            <li key={`${note.node} ${note.message}`}>
              <div className={styles.heading}>
                <strong>{note.name ?? note.type}</strong>
                <span className="muted">
                  Node {note.node}
                  {note.name && `, ${note.type}`}
                </span>
                <Badge tone={tone} icon={toneIcons[tone]}>
                  {note.missing ? "Not converted" : "Note"}
                </Badge>
              </div>
              <p className={styles.sentence}>{note.message}.</p>
            </li>
          );
        })}
      </ul>
      <DialogActions>
        <Button autoFocus variant="primary" onPress={close}>
          Show the pipeline
        </Button>
      </DialogActions>
    </Dialog>
  );
}
