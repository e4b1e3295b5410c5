import { useMutation } from "@tanstack/react-query";
import { getItem } from "@/core/draft/drafts";
import { openPipelines } from "@/core/draft/open";

/** Downloads one of the server's pipelines for the static page. One that is open comes as it is on screen. */
export function useDownloadPipeline(id: string) {
  return useMutation({
    async mutationFn() {
      const { downloadWhole } = await import("./transfer");
      const open = openPipelines.get(id);
      if (!open) return downloadWhole(await getItem(id));
      const { item, files } = open.draft.state;
      downloadWhole({ path: item.path, files, facts: open.checker.facts });
    },
  });
}
