import { autocompletion, type CompletionContext, closeBrackets } from "@codemirror/autocomplete";
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { EditorView, placeholder } from "@codemirror/view";
import { ListTree, Variable } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { IconButton } from "@/ui/Button";
import field from "@/ui/Field.module.css";
import frame from "../code/ExpressionField.module.css";
import { basics, onTyping, replaceText } from "../code/extensions";
import { compact } from "../code/theme";
import { Picker } from "../commands/Picker";
import values from "../values/Values.module.css";
import type { Offer } from "./readable";

interface Props {
  label: string;
  help?: string;
  required?: boolean;
  value: string;
  onChange(text: string): void;
  offers: Offer[];
  autoFocus?: boolean;
  actions?: ReactNode;
}

/** A JavaScript expression, which completes what it may read. */
export function ExpressionInput(props: Props) {
  const { label, help, required, value, offers, actions } = props;
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const latest = useEffectEvent(() => props);

  useEffect(() => {
    function complete(context: CompletionContext) {
      const from =
        context.matchBefore(/[A-Za-z_](?:[\w.]|\[\d*\]?)*/)?.from ??
        (context.explicit ? context.pos : undefined);
      const options = latest().offers.map(({ expression, detail }) => ({ label: expression, detail }));
      return from === undefined ? null : { from, options };
    }
    const created = new EditorView({
      parent: host.current ?? undefined,
      doc: latest().value,
      extensions: [
        autocompletion({ override: [complete], icons: false }),
        closeBrackets(),
        javascriptLanguage,
        basics,
        compact,
        placeholder("JavaScript"),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        onTyping((text) => latest().onChange(text)),
      ],
    });
    setView(created);
    if (latest().autoFocus) created.focus();
    return () => created.destroy();
  }, [label]);

  useEffect(() => {
    if (view) replaceText(view, value);
  }, [view, value]);

  // What is picked takes the place of the whole expression, unless the user has put the cursor in it.
  function insert(expression: string) {
    if (!view) return;
    const whole = {
      changes: { from: 0, to: view.state.doc.length, insert: expression },
      selection: { anchor: expression.length },
    };
    view.dispatch(view.state.selection.main.to === 0 ? whole : view.state.replaceSelection(expression));
    view.focus();
  }

  return (
    <div className={values.field} data-required={required || undefined}>
      <span className={values.label}>{label}</span>
      <div ref={host} className={frame.field} />
      {help && <p className={field.description}>{help}</p>}
      <div className={values.actions}>
        <InputPicker label={label} offers={offers} onPick={insert} />
        {actions}
      </div>
    </div>
  );
}

/** Picks one of the workflow's inputs, an earlier result or a part of one. */
export function InputPicker({
  label,
  offers,
  onPick,
}: Pick<Props, "label" | "offers"> & { onPick(expression: string): void }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton
        icon={ListTree}
        label={`Pick an input or a result for ${label}`}
        onPress={() => setOpen(true)}
      />
      {open && (
        <Picker
          title="Pick an input or a result"
          placeholder="Search inputs and results…"
          caption={label}
          choices={offers.map(({ expression, group, detail }) => ({
            ...{ id: expression, title: expression, group, detail, icon: Variable },
            choose: () => onPick(expression),
          }))}
          empty={offers.length > 0 ? undefined : "There are no inputs or earlier steps yet"}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
