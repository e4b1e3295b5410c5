import { Download } from "lucide-react";
import { saveFile } from "@/core/download";
import { Button } from "@/ui/Button";
import { CopyButton } from "@/ui/CopyButton";
import { Dialog } from "@/ui/Dialog";
import { useTurn } from "../chat/queries";
import { Workings } from "../chat/Workings";
import { useEditor } from "../editor/context";
import { Answer } from "./Answer";
import styles from "./Assists.module.css";
import { closeReader } from "./reader";
import { TurnStatus } from "./TurnStatus";

/** A pipeline's documentation as it is written, to read, copy or download. */
export default function Documentation({ id }: { id?: string }) {
  const { draft } = useEditor().open;
  const turn = useTurn(draft.id, id);
  const name = draft.state.item.path;
  if (!turn) return null;
  const markdown = turn.state === "answered" && turn.text;
  return (
    <Dialog title="Documentation" size="large" onClose={closeReader}>
      <section
        className={styles.document}
        aria-label="Text"
        aria-busy={turn.state === "running"}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
      >
        <Workings turn={turn} />
        <Answer turn={turn} />
      </section>
      <div className={styles.footer}>
        <TurnStatus turn={turn} />
        {markdown && (
          <>
            <p className="muted spacer">
              The prose is the model’s. Settings and columns come from the checker.
            </p>
            <CopyButton label="Copy as Markdown" text={markdown} />
            <Button
              icon={Download}
              onPress={() => saveFile(`${name}.md`, new Blob([markdown], { type: "text/markdown" }))}
            >
              Download Markdown
            </Button>
          </>
        )}
      </div>
    </Dialog>
  );
}
