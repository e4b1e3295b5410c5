import { forEachDiagnostic, nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { type EditorView, keymap } from "@codemirror/view";

/** Applies the first fix of the problem at the cursor, or else of one on its line. */
function quickFix(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const line = view.state.doc.lineAt(head);
  const nearby: { distance: number; apply(): void }[] = [];
  forEachDiagnostic(view.state, ({ actions: [fix] = [] }, from, to) => {
    if (fix && from <= line.to && to >= line.from)
      nearby.push({ distance: Math.max(0, from - head, head - to), apply: () => fix.apply(view, from, to) });
  });
  nearby.sort((a, b) => a.distance - b.distance)[0]?.apply();
  return nearby.length > 0;
}

export const quickFixKeys = keymap.of([
  { key: "Mod-.", run: quickFix },
  { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
]);
