import { useEffect, useState } from "react";
import type { FormulaIdea } from "@/api/schema";
import { lang } from "@/core/lang/client";
import { Button, Tip } from "@/ui/Button";
import { useEditor } from "../editor/context";
import { useFieldScope } from "../forms/context";
import form from "../forms/Form.module.css";
import { ModelMark, ModelNote, useSentDialog } from "./ModelNote";
import { useAdded } from "./queries";
import styles from "./Suggest.module.css";

interface Props {
  /** What the field holds now. */
  code: string;
  /** A model is asked only for the field that the user is working in. */
  active: boolean;
  /** `replaced` is the suggestion that the field held, if it held one. */
  onChoose(idea: FormulaIdea, replaced?: FormulaIdea): void;
}

/** Formulas that a field could hold. */
export function FormulaSuggestions({ code, active, onChoose }: Props) {
  const { open, version } = useEditor();
  const { node, field, tables } = useFieldScope();
  const [local, setLocal] = useState<FormulaIdea[]>([]);
  useEffect(() => {
    if (!version?.parses) return;
    lang.formulas({ files: version.files, facts: open.checker.facts, node, field }).then(
      ({ formulas }) => setLocal(formulas),
      () => {}, // the step has just been removed
    );
  }, [open, version, node, field]);
  const added = useAdded({ formula: { node, field } }, tables[0], active && local.length > 0);
  const [sentDialog, showSent] = useSentDialog();
  if (local.length === 0) return null;
  const ideas = [...local, ...(added.formulas ?? [])];
  const current = ideas.find((idea) => idea.code === code);

  return (
    <div className={styles.formulas}>
      <fieldset className={form.chips} aria-label="Suggested formulas">
        {ideas.map((idea, i) => (
          <Tip key={idea.code} label={idea.code}>
            <Button aria-pressed={idea === current} onPress={() => onChoose(idea, current)}>
              {i >= local.length && <ModelMark />}
              <span className="truncate">{idea.title}</span>
            </Button>
          </Tip>
        ))}
      </fieldset>
      <ModelNote added={added} onShowSent={showSent} />
      {sentDialog}
    </div>
  );
}
