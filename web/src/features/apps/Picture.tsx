import { FileType } from "lucide-react";
import { useState } from "react";
import { Empty } from "@/ui/Status";
import styles from "./Apps.module.css";

/** A file that is not text, which an app holds as a data: address. */
export function Picture({ file, address }: { file: string; address: string }) {
  const [failed, setFailed] = useState(false);
  return failed ? (
    <Empty icon={FileType} title="This file cannot be shown">
      The app can import it, or name it in a style's url().
    </Empty>
  ) : (
    <img className={styles.picture} src={address} alt={file} onError={() => setFailed(true)} />
  );
}
