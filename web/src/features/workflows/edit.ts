import type { EditResponse } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { lang } from "@/core/lang/client";
import type { Edit } from "./context";

/** Makes one undo step of all the edits that `make` applies. Edits that are typed share one. */
export async function editWorkflow<Made>(
  draft: Draft,
  make: (apply: (edit: Edit) => Promise<EditResponse>) => Promise<Made>,
  typing?: boolean,
): Promise<Made> {
  let made: Made | undefined;
  await draft.change(
    async (before) => {
      let files = before;
      made = await make(async (edit) => {
        const edited = await lang.workflow_edit({ files, ...edit });
        files = edited.files;
        return edited;
      });
      return files;
    },
    { typing },
  );
  return made as Made;
}
