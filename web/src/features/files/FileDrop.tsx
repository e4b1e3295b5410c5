import { Upload } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { Empty } from "@/ui/Status";
import styles from "./Files.module.css";
import { useUploads } from "./uploads";

const SwapDialog = lazy(() => import("./SwapDialog"));
const ImportReport = lazy(() => import("../moving/ImportReport"));

const take = async (files: File[]) => (await import("../moving/imports")).takeFiles(files);

/** Takes files dropped anywhere on the page, and shows what a replacement would change before it is made. */
export function FileDrop() {
  const dragging = useWindowDrop(take);
  const replacement = useUploads(({ replacements }) => replacements[0]);
  const imported = useUploads(({ imported }) => imported[0]);
  return (
    <>
      {dragging && (
        <div className={styles.drop}>
          <Empty icon={Upload} tone="accent" title="Drop to add your files">
            CSV, TSV, Excel, Parquet, JSON, NDJSON, or a flow from Flowfile
          </Empty>
        </div>
      )}
      <Suspense>
        {replacement ? (
          <SwapDialog key={replacement.id} replacement={replacement} />
        ) : (
          imported && <ImportReport {...imported} />
        )}
      </Suspense>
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
          if (event.target instanceof Element && event.target.closest("[data-takes-drops]"))
            return setDepth(0);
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
