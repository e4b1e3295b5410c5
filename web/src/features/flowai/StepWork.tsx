import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { FileCode, Library, RefreshCw, Sparkles } from "lucide-react";
import { useState } from "react";
import { Button as AriaButton } from "react-aria-components";
import type { Node } from "@/api/schema";
import { useSettled } from "@/core/useSettled";
import { Button } from "@/ui/Button";
import { Select } from "@/ui/Select";
import { Notice } from "@/ui/Status";
import { TurnStatus } from "../assists/TurnStatus";
import { useModelLack } from "../assists/useModelCall";
import { Doing } from "../chat/Progress";
import { Usage } from "../chat/Usage";
import { languagesQuery } from "../scripts/languages";
import { useEditing } from "../workflows/context";
import { isUnwritten } from "../workflows/steps";
import styles from "./Builder.module.css";
import { Decision } from "./ProposalBar";
import { type Build, offersQuery } from "./useBuild";

interface Props {
  node: Node;
  instructions: string;
  build: Build;
}

/** What can be done with the node at hand: choose a script for it, have it written, and decide on that. */
export function StepWork(props: Props) {
  const { node, instructions, build } = props;
  const { draft } = useEditing();
  const { turn, error } = build;
  const canWrite = !useModelLack() && instructions !== "";
  if (build.isBusy) return <div role="status">{turn ? <TurnStatus turn={turn} /> : <Doing />}</div>;

  const isPending = turn?.state === "pending";
  const isNew = isUnwritten(node);
  return (
    <>
      {!isPending && canWrite && <Offers {...props} />}
      {error && <Notice tone="danger">{error.message}</Notice>}
      {turn && <TurnStatus turn={turn} />}
      {turn?.state === "answered" && (
        <Notice tone="neutral">No changes: it came out as it already is.</Notice>
      )}
      <div className={styles.buttons}>
        {isPending && <Decision {...{ draft, turn }} />}
        <Button
          icon={isNew ? Sparkles : RefreshCw}
          isDisabled={!canWrite}
          onPress={() => build.write(node.id)}
        >
          {!isNew ? "Regenerate" : node.op === "rawscript" ? "Write new code" : "Write it"}
        </Button>
        {isNew && node.op === "rawscript" && <Language node={node} />}
      </div>
      {turn && turn.usage.rounds > 0 && <Usage turn={turn} />}
    </>
  );
}

function Offers({ node, instructions, build }: Props) {
  const settled = useSettled(instructions, 250);
  const { data: scripts = [] } = useQuery({
    ...offersQuery(node, settled),
    placeholderData: keepPreviousData,
  });
  const [first] = useState(instructions);
  if (scripts.length === 0 || !(isUnwritten(node) || instructions !== first)) return null;
  return (
    <ul className={styles.offers} aria-label="Ready-made scripts">
      {scripts.map(({ path, summary, source, description }) => (
        <li key={path} title={description}>
          <AriaButton onPress={() => build.write(node.id, path)}>
            {source === "workspace" ? <FileCode /> : <Library />}
            <span className="spacer">
              {summary || path}
              <small>{path}</small>
            </span>
            <b>Use</b>
          </AriaButton>
        </li>
      ))}
    </ul>
  );
}

function Language({ node }: { node: Node }) {
  const { edit } = useEditing();
  const { data: languages = [] } = useQuery(languagesQuery);
  const { mutate } = useMutation({
    mutationFn: (name: string) =>
      edit({ set: [{ node: node.id, path: ["value", "language"], value: JSON.stringify(name) }] }),
  });
  const options = languages.map(({ name, title, missing }) => ({
    id: name,
    label: missing ? `${title} (not installed)` : title,
  }));
  return (
    <Select label="Language" hideLabel options={options} value={node.language ?? ""} onChange={mutate} />
  );
}
