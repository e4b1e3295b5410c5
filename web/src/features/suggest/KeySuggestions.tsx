import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { FormControl, FormValue, JoinKey, JoinKeys, KeyPair } from "@/api/schema";
import { codeOf } from "@/core/draft/files";
import { inPipeline } from "@/core/draft/open";
import { formatCount } from "@/core/format";
import { hasServer } from "@/core/host";
import { Button } from "@/ui/Button";
import { useEditor } from "../editor/context";
import { useFieldScope } from "../forms/context";
import form from "../forms/Form.module.css";
import { columnIn } from "../forms/rows";
import { ModelMark, ModelNote, useSentDialog } from "./ModelNote";
import { useAdded } from "./queries";
import styles from "./Suggest.module.css";

const mostShown = 3;

if (hasServer) onEvent("files", () => queryClient.invalidateQueries({ queryKey: ["join keys"] }));

const wording = ({ left, right }: KeyPair) => `${left} = ${right}`;
const same = (a: KeyPair) => (b: KeyPair) => a.left === b.left && a.right === b.right;

/** How the keys of the form's step fare on the data. The figures stay while only its settings change. */
function useOverlap(wanted: boolean) {
  const { open, version, inputs } = useEditor();
  const { node, tables } = useFieldScope();
  const files = version?.files ?? {};
  const sides = JSON.stringify([version?.graph.nodes.find(({ id }) => id === node)?.inputs, tables]);
  return useQuery({
    queryKey: ["join keys", sides, open.draft.id, node, codeOf(files), inputs],
    queryFn({ signal }) {
      const request = { ...inPipeline(open.draft.id), body: { files, inputs, node }, signal };
      return unwrap(api.POST("/api/pipelines/{pipeline}/join-keys", request));
    },
    enabled: hasServer && wanted,
    placeholderData: (earlier, query) => (query?.queryKey[1] === sides ? earlier : undefined),
  }).data;
}

interface Props {
  control: FormControl;
  /** The pairs that the join has. */
  rows: FormValue[];
  onChoose(row: FormValue): void;
}

/** Keys for a join: by name and type at once, and by the data when that has been measured. */
export function KeySuggestions({ control: { suggested = [], measured = false }, rows, onChoose }: Props) {
  const { node, tables, readOnly } = useFieldScope();
  const connected = !readOnly && tables.every(({ open }) => !open);
  const overlap = useOverlap(connected && measured);
  const added = useAdded({ join: node }, tables, connected && measured && rows.length === 0);
  const [sentDialog, showSent] = useSentDialog();
  /** The list as it was when the pointer or the focus came to it. */
  const [held, hold] = useState<KeyPair[]>();

  const used = new Set(rows.map(columnIn));
  const byName = suggested.map(({ items: [left, right] = [] }) => ({
    left: left?.text ?? "",
    right: right?.text ?? "",
  }));
  const ranked: KeyPair[] = overlap?.keys.length ? overlap.keys : byName;
  const local = ranked.filter(({ left }) => !used.has(left)).slice(0, mostShown);
  const fromModel = added.keys?.filter((pair) => !local.some(same(pair))) ?? [];
  const shown = held ?? [...local, ...fromModel];

  function choose({ left, right }: KeyPair) {
    hold(undefined);
    onChoose({ items: [{ text: left }, { text: right }] });
  }
  const release = (list: Element) => list.matches(":hover, :has(:focus-visible)") || hold(undefined);

  return (
    <>
      {shown.length > 0 && (
        <fieldset
          className={form.chips}
          aria-label="Suggested keys"
          onPointerEnter={() => hold(shown)}
          onFocus={() => hold(shown)}
          onPointerLeave={({ currentTarget }) => release(currentTarget)}
          onBlur={({ currentTarget, relatedTarget }) =>
            currentTarget.contains(relatedTarget) || release(currentTarget)
          }
        >
          <span className="muted">Suggested</span>
          {shown.map((pair) => (
            <Key
              key={wording(pair)}
              {...{ pair, overlap }}
              fromModel={fromModel.some(same(pair))}
              onPress={() => choose(pair)}
            />
          ))}
        </fieldset>
      )}
      <ModelNote added={added} onShowSent={showSent} />
      {sentDialog}
    </>
  );
}

interface KeyProps {
  pair: KeyPair;
  overlap?: JoinKeys;
  fromModel: boolean;
  onPress(): void;
}

function Key({ pair, overlap, fromModel, onPress }: KeyProps) {
  const figureId = useId();
  const key = overlap?.keys.find(same(pair));
  return (
    <div className={styles.key}>
      <Button onPress={onPress} aria-describedby={key && figureId}>
        {fromModel && <ModelMark />}
        <span className="truncate">{wording(pair)}</span>
      </Button>
      {key && overlap && <Figure id={figureId} {...key} overlap={overlap} />}
    </div>
  );
}

function Figure({ id, matched, percent, repeats, overlap }: JoinKey & { id: string; overlap: JoinKeys }) {
  const hedge = overlap.at_least ? "≥ " : overlap.sampled ? "≈ " : "";
  const detail = [
    `${matched.toLocaleString()} of the ${overlap.sampled ? "first " : ""}${formatCount(overlap.left_rows, "left row")} find a match.`,
    overlap.at_least && "Only the start of the right side was searched.",
    repeats && "Some find several, so the join multiplies rows.",
  ];
  return (
    <span
      id={id}
      data-tone={repeats || matched === 0 ? "warning" : "neutral"}
      title={detail.filter(Boolean).join(" ")}
    >
      {hedge}
      {percent}% match{repeats && ", repeats"}
    </span>
  );
}
