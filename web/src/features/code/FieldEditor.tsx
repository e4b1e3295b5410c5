import { pythonLanguage } from "@codemirror/lang-python";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, placeholder as showPlaceholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { lang } from "@/core/lang/client";
import { useEditor } from "../editor/context";
import { assist } from "./assist";
import type { ExpressionFieldProps } from "./ExpressionField";
import { basics, onTyping, type Problem, replaceText, showProblems } from "./extensions";
import { compact } from "./theme";

export default function FieldEditor(props: ExpressionFieldProps) {
  const {
    label,
    value,
    node,
    param,
    problems,
    placeholder = "",
    language = "expression",
    readOnly = false,
  } = props;
  const { open, version } = useEditor();
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();

  // The language service knows nothing of these, and they may have several lines.
  const foreign = language === "sql" || language === "python";

  const latest = useEffectEvent(() => props);
  const subject = useEffectEvent((code: string) => ({
    files: version?.files ?? open.draft.state.files,
    facts: open.checker.facts,
    field: { node, param, code, formula: language === "formula" },
  }));

  useEffect(() => {
    const leave = () => {
      latest().onBlur?.();
      return true;
    };
    const created = new EditorView({
      parent: host.current ?? undefined,
      doc: latest().value,
      extensions: [
        foreign ? [] : [assist(subject), keymap.of([{ key: "Enter", run: leave }])],
        language === "expression" || language === "python" ? pythonLanguage : [],
        basics,
        compact,
        showPlaceholder(placeholder),
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.domEventObservers({ blur: leave }),
        onTyping((text) => latest().onChange(text)),
      ],
    });
    setView(created);
    if (latest().autoFocus) created.focus();
    return () => created.destroy();
  }, [label, language, foreign, placeholder, readOnly]);

  useEffect(() => {
    if (view) replaceText(view, value);
  }, [view, value]);

  useEffect(() => {
    if (!view) return;
    const given = (problems ?? [])
      .filter(({ span }) => span.end <= value.length)
      .map((problem): Problem => ({ ...problem, severity: "error" }));
    showProblems(view, value, given);
    if (foreign || !version?.parses || (!param && given.length === 0)) return;
    lang.check_field(subject(value)).then(
      ({ diagnostics }) => {
        // Not knowing its parameter, the field only adds hints and fixes to the problems that it is given.
        const own = diagnostics.filter(
          ({ span }) => param || given.some((known) => known.span.start === span.start),
        );
        if (own.length > 0) showProblems(view, value, own);
      },
      () => {}, // the step has just been removed
    );
  }, [view, value, problems, foreign, param, version]);

  return <div ref={host} />;
}
