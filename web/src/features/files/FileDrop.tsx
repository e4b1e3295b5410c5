import { Upload } from "lucide-react";
import { useEffect, useState } from "react";
import { Confirm } from "@/ui/Dialog";
import { Empty } from "@/ui/Status";
import styles from "./Files.module.css";
import { upload, useUploads } from "./uploads";

/** Takes files dropped anywhere on the page, and asks before one replaces another. */
export function FileDrop() {
  const dragging = useWindowDrop(upload);
  const clashing = useUploads((uploads) => uploads.clashing);
  return (
    <>
      {dragging && (
        <div className={styles.drop}>
          <Empty icon={Upload} tone="accent" title="Drop to add your files">
            CSV, TSV, Excel, Parquet, JSON or NDJSON
          </Empty>
        </div>
      )}
      {clashing.length > 0 && (
        <Confirm
          title={clashing.length === 1 ? "Replace this file?" : "Replace these files?"}
          action="Replace"
          onConfirm={() => upload(clashing, true)}
          onClose={() => useUploads.setState({ clashing: [] })}
        >
          You already have {new Intl.ListFormat("en").format(clashing.map(({ name }) => `“${name}”`))}.
          Pipelines will read the new contents, and the old ones will be gone.
        </Confirm>
      )}
    </>
  );
}

function useWindowDrop(onDrop: (files: File[]) => void): boolean {
  // Entering a child leaves its parent, so only a count tells when the drag has left the window.
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragenter" | "dragover" | "dragleave" | "drop", handle?: (files: FileList) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          // The code editor would otherwise paste a dropped file's text.
          event.stopPropagation();
          event.preventDefault();
          handle?.(event.dataTransfer.files);
        },
        { capture: true, signal: listening.signal },
      );
    on("dragenter", () => setDepth((count) => count + 1));
    on("dragleave", () => setDepth((count) => Math.max(count - 1, 0)));
    on("dragover");
    on("drop", (files) => {
      setDepth(0);
      onDrop([...files]);
    });
    return () => listening.abort();
  }, [onDrop]);
  return depth > 0;
}
