import { createContext, use, useCallback, useMemo, useState } from "react";
import type { EditRequest, EditResponse, Span } from "@/api/schema";
import type { OpenPipeline } from "@/core/draft/open";
import { lang } from "@/core/lang/client";
import { showCode } from "@/core/preferences";
import { placementOf } from "../canvas/placement";
import { type Selection, useSelection } from "./selection";
import type { Version } from "./version";

export type Edit = Omit<EditRequest, "files" | "facts">;

/** An edit that follows another in the same undo step. */
type NextEdit = (response: EditResponse) => Edit;

/** What the editor's panels share. */
interface Editor extends Selection {
  open: OpenPipeline;
  /** The draft, or the proposal that is being reviewed. It yields to typing, so it may trail the checker. */
  version?: Version;
  reviewing: boolean;
  /** False during a review, and while the code does not parse. */
  editable: boolean;
  /** The values of the pipeline's parameters. */
  inputs: Record<string, unknown>;
  /** Makes a structured edit to the draft, as one undo step. It fails with the reason if it is refused. */
  edit(edit: Edit, next?: NextEdit): Promise<EditResponse>;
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
  version: Version | undefined,
  inputs: Editor["inputs"],
): Editor {
  const selection = useSelection(version);
  const [cursor, setCursor] = useState<Span>();

  const reveal = useCallback((span: Span) => {
    showCode();
    setCursor({ ...span });
  }, []);

  const edit = useCallback<Editor["edit"]>((first, next) => applyEdit(open, first, next), [open]);

  return useMemo(() => {
    const reviewing = Boolean(version?.review);
    const editable = Boolean(version?.parses) && !reviewing;
    return { ...selection, open, version, reviewing, editable, inputs, edit, reveal, cursor };
  }, [selection, open, version, inputs, edit, reveal, cursor]);
}

async function applyEdit({ draft, checker }: OpenPipeline, first: Edit, next?: NextEdit) {
  const placement = placementOf(draft.id);
  let response: EditResponse | undefined;
  await draft.change(async (files) => {
    const { facts } = checker;
    // Steps are stored where they are drawn, so that no edit moves one that it does not touch.
    const move = { ...placement.unpinned, ...first.move };
    response = await lang.edit({ files, facts, ...first, move });
    if (!next) return response.files;
    return (await lang.edit({ files: response.files, facts, ...next(response) })).files;
  });
  placement.unpinned = {};
  return response as EditResponse;
}
