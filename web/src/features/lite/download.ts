import { useMutation } from "@tanstack/react-query";
import { getItem } from "@/core/draft/drafts";
import { openPipelines } from "@/core/draft/open";
import { downloadWhole } from "./transfer";

/** Downloads one of the server's pipelines for the static page. One that is open comes as it is on screen. */
export function useDownloadPipeline(id: string) {
  return useMutation({
    async mutationFn() {
      const open = openPipelines.get(id);
      if (!open) return downloadWhole(await getItem(id));
      const { item, files } = open.draft.state;
      downloadWhole({ path: item.path, files, facts: open.checker.facts });
    },
  });
}
