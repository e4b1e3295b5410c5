import { createContext, use, useCallback, useDeferredValue, useMemo, useState } from "react";
import type { EditRequest, EditResponse, Span } from "@/api/schema";
import type { OpenPipeline } from "@/core/draft/open";
import { lang } from "@/core/lang/client";
import { showCode } from "@/core/preferences";
import { type Selection, useSelection } from "./selection";
import type { Version } from "./version";

export type Edit = Omit<EditRequest, "files" | "facts">;

/** What the editor's panels share. */
export interface Editor extends Selection {
  open: OpenPipeline;
  /** The draft, or the proposal that is being reviewed. It yields to typing, so it may trail the checker. */
  version?: Version;
  reviewing: boolean;
  /** False during a review, and while the code does not parse. */
  editable: boolean;
  /** The values of the pipeline's parameters. */
  inputs: Record<string, unknown>;
  /** Makes a structured edit to the draft, as one undo step. It fails with the reason if it is refused. */
  edit(edit: Edit): Promise<EditResponse>;
  /** Shows the code, with this part of it selected. */
  reveal(span: Span): void;
  /** What was last revealed, as a new object each time. */
  cursor?: Span;
}

export const EditorContext = createContext<Editor | undefined>(undefined);

export function useEditor(): Editor {
  const editor = use(EditorContext);
  if (!editor) throw new Error("This panel works only inside the editor.");
  return editor;
}

export function useEditorValue(
  open: OpenPipeline,
  latest: Version | undefined,
  inputs: Editor["inputs"],
): Editor {
  const version = useDeferredValue(latest);
  const selection = useSelection(version);
  const [cursor, setCursor] = useState<Span>();

  const reveal = useCallback((span: Span) => {
    showCode();
    setCursor({ ...span });
  }, []);

  const edit = useCallback(
    async (request: Edit) => {
      let response: EditResponse | undefined;
      await open.draft.change(async (files) => {
        response = await lang.edit({ files, ...request });
        return response.files;
      });
      return response as EditResponse;
    },
    [open],
  );

  return useMemo(() => {
    const reviewing = Boolean(version?.review);
    const editable = Boolean(version?.parses) && !reviewing;
    return { ...selection, open, version, reviewing, editable, inputs, edit, reveal, cursor };
  }, [selection, open, version, inputs, edit, reveal, cursor]);
}
