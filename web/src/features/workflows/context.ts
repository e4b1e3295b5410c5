import { createContext, use } from "react";
import type { EditResponse, Graph, Span, WorkflowEditRequest } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import type { Checked } from "./useChecked";
import type { Tests } from "./useTests";

export type Edit = Omit<WorkflowEditRequest, "files">;

/** What the parts of the workflow editor share. */
export interface Editing {
  draft: Draft;
  checked: Checked;
  /** That of the last text that parsed. */
  graph: Graph;
  /** The text parses, and no review is on show. */
  editable: boolean;
  /** Makes one undo step. Edits that are typed share one. */
  edit(edit: Edit, typing?: boolean): Promise<EditResponse>;
  selected?: string;
  select(id: string | undefined): void;
  /** Selects a step, and asks its form to take the focus. */
  openForm(id: string, field?: "id"): void;
  /** A new object for each such request. */
  formRequest?: { field?: "id" };
  /** Opens the form of a step that the user has just added. */
  openAdded(id: string): void;
  added?: { id: string; at: number };
  reveal(span: Span): void;
  tests: Tests;
}

export const EditingContext = createContext<Editing | undefined>(undefined);

export function useEditing(): Editing {
  return use(EditingContext) as Editing;
}
