import { useState } from "react";
import { Button } from "react-aria-components";
import { Dialog } from "@/ui/Dialog";
import styles from "./Attached.module.css";

/** A small picture that enlarges: first to fit the window, and then to its own size. */
export function Thumbnail({ url, small = url, name }: { url: string; small?: string; name: string }) {
  const [size, setSize] = useState<"fitted" | "full">();
  return (
    <>
      <Button className={styles.thumbnail} aria-label={`Enlarge ${name}`} onPress={() => setSize("fitted")}>
        <img src={small} alt={name} loading="lazy" />
      </Button>
      {size && (
        <Dialog title={name} size="large" onClose={() => setSize(undefined)}>
          <button
            type="button"
            className={styles.enlarged}
            aria-label="Full size"
            aria-pressed={size === "full"}
            onClick={() => setSize(size === "full" ? "fitted" : "full")}
          >
            <img src={url} alt={name} />
          </button>
        </Dialog>
      )}
    </>
  );
}
