import { useState } from "react";
import type { Tone } from "@/ui/Status";
import styles from "./Deploy.module.css";

/** Whether a text is an app's picture or font, whose megabytes nobody can read. */
export const isEmbedded = (text: string) => /^data:[\w/+.-]*;base64,[A-Za-z\d+/=]*\n?$/.test(text);

interface Version {
  label: string;
  address: string;
  tone?: Tone;
}

/** Versions of a picture, side by side. */
export function Embedded({ versions }: { versions: Version[] }) {
  return (
    <div className={styles.embedded}>
      {versions.map((version) => (
        <Figure key={version.label} {...version} />
      ))}
    </div>
  );
}

function Figure({ label, address, tone = "neutral" }: Version) {
  const [failed, setFailed] = useState<string>();
  return (
    <figure data-tone={tone}>
      <figcaption>
        {label}, {Math.ceil((address.length * 0.75) / 1024)} KB
      </figcaption>
      {failed !== address && <img src={address} alt={label} onError={() => setFailed(address)} />}
    </figure>
  );
}
