import { useState } from "react";
import type { Resolution, Review } from "@/api/schema";
import { capitalised } from "@/core/format";
import { Button } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { Notice } from "@/ui/Status";
import { isBinary } from "../apps/files";
import { Sides } from "../review/StepChange";
import styles from "./Deploy.module.css";
import { Embedded, isEmbedded } from "./Embedded";
import { type Clash, findClashes, hasMarkers, settle } from "./markers";

/** Lets the user settle each conflict, edit the merged text, or take one side whole. */
export function Conflicts({ review, onResolve }: { review: Review; onResolve: (how: Resolution) => void }) {
  const [files, setFiles] = useState(review.marked);
  const contested = Object.entries(review.marked ?? {}).filter(
    ([name, text]) => hasMarkers(text) || review.conflicts?.some(({ file }) => file === name),
  );
  const reasons = [...new Set(review.conflicts?.map(({ message }) => capitalised(message)))];
  return (
    <>
      <Notice tone="warning">
        <strong>This change conflicts with what was deployed after it began.</strong> Nothing has been
        overwritten.
        {`\n${reasons.join("\n")}`}
      </Notice>
      {contested.map(([name]) => (
        <ContestedFile
          key={name}
          name={name}
          text={files?.[name] ?? ""}
          onChange={(text) => setFiles({ ...files, [name]: text })}
        />
      ))}
      <div className={styles.choices}>
        {files && (
          <Button
            variant="primary"
            isDisabled={Object.values(files).some(hasMarkers)}
            onPress={() => onResolve({ files })}
          >
            Save the merge
          </Button>
        )}
        <Button onPress={() => onResolve({ keep: "own" })}>Keep only mine</Button>
        {(review.deployed || !files) && (
          <Button onPress={() => onResolve({ keep: "deployed" })}>Keep only the deployed</Button>
        )}
      </div>
    </>
  );
}

function ContestedFile({
  name,
  text,
  onChange,
}: {
  name: string;
  text: string;
  onChange: (text: string) => void;
}) {
  const clashes = findClashes(text);
  const isText =
    !isBinary(name) || !clashes.every(({ deployed, own }) => isEmbedded(deployed) && isEmbedded(own));
  const choose = (clash: Clash, side: string) =>
    onChange(isText ? settle(text, clash, side) : side.trimEnd());
  return (
    <div className={styles.file}>
      <p>
        <code>{name}</code>{" "}
        <span className="muted">{clashes.length ? `${clashes.length} to settle` : "settled"}</span>
      </p>
      {clashes.map((clash) => (
        <div key={clash.start} className={styles.clash}>
          {isText ? (
            <Sides
              sides={[
                { label: "Deployed", code: clash.deployed.trimEnd(), tone: "accent" },
                { label: "Mine", code: clash.own.trimEnd(), tone: "warning" },
              ]}
            />
          ) : (
            <Embedded
              versions={[
                { label: "Deployed", address: clash.deployed, tone: "accent" },
                { label: "Mine", address: clash.own, tone: "warning" },
              ]}
            />
          )}
          <div className={styles.choices}>
            <Button onPress={() => choose(clash, clash.deployed)}>Use deployed</Button>
            <Button onPress={() => choose(clash, clash.own)}>Use mine</Button>
            {isText && <Button onPress={() => choose(clash, clash.deployed + clash.own)}>Use both</Button>}
          </div>
        </div>
      ))}
      {isText && (
        <Disclosure title="Edit the merged text">
          <textarea
            className={styles.text}
            aria-label={`Merged ${name}`}
            spellCheck={false}
            value={text}
            onChange={({ target }) => onChange(target.value)}
          />
        </Disclosure>
      )}
    </div>
  );
}
