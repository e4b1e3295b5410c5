import { pythonLanguage } from "@codemirror/lang-python";
import { type EditorView, placeholder } from "@codemirror/view";
import { useMemo } from "react";
import type { Checker } from "@/core/draft/checker";
import { withCode } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { assist } from "./assist";
import { onTyping, showProblems } from "./extensions";
import { SourcePane, type SourceProps } from "./SourcePane";

function flowFrame(checker: Checker) {
  // Diagnostics go straight to the editor, ahead of the graph and of React.
  let diagnosing = false;
  async function diagnose(view: EditorView) {
    if (diagnosing) return;
    diagnosing = true;
    try {
      for (let done: string | undefined; done !== view.state.doc.toString(); ) {
        done = view.state.doc.toString();
        showProblems(view, done, (await lang.diagnose({ code: done, facts: checker.facts })).diagnostics);
      }
    } finally {
      diagnosing = false;
    }
  }
  return [
    assist((code) => ({ files: withCode({}, code), facts: checker.facts })),
    pythonLanguage,
    placeholder("Write FlowFrame code here."),
    onTyping((_, view) => diagnose(view).catch(() => {})), // the checker meets the same failure, and reports it
  ];
}

/** A pipeline's code. The checker knows the facts about the data. */
export default function CodePane({ checker, ...props }: SourceProps & { checker: Checker }) {
  return <SourcePane {...props} language={useMemo(() => flowFrame(checker), [checker])} />;
}
