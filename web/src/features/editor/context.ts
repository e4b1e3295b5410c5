import { createContext, use, useMemo } from "react";
import type { EditRequest, EditResponse } from "@/api/schema";
import type { OpenPipeline } from "@/core/draft/open";
import { lang } from "@/core/lang/client";
import type { Version } from "./version";

export type Edit = Omit<EditRequest, "files" | "facts">;

/** What the editor's panels share. */
export interface Editor {
  open: OpenPipeline;
  /** The draft, or the proposal that is being reviewed. */
  version?: Version;
  /** False during a review, and while the code does not parse. */
  editable: boolean;
  /** The step whose settings and rows are on show. */
  selected?: string;
  select(id: string | undefined): void;
  /** The values of the pipeline's parameters. */
  inputs: Record<string, unknown>;
  /** Makes a structured edit to the draft, as one undo step. It fails with the reason if it is refused. */
  edit(edit: Edit): Promise<EditResponse>;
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
  selected: string | undefined,
  select: Editor["select"],
  inputs: Editor["inputs"],
): Editor {
  return useMemo(() => {
    async function edit(request: Edit) {
      let response: EditResponse | undefined;
      await open.draft.change(async (files) => {
        response = await lang.edit({ files, ...request });
        return response.files;
      });
      return response as EditResponse;
    }
    const editable = Boolean(version?.parses && !version.review);
    return { open, version, editable, selected, select, inputs, edit };
  }, [open, version, selected, select, inputs]);
}
