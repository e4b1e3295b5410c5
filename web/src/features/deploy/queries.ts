import { queryOptions, useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { Refused, unwrap } from "@/api/errors";
import type { DeployRequest } from "@/api/schema";
import { openDrafts } from "@/core/draft/drafts";
import { formatCount } from "@/core/format";
import { toast } from "@/ui/Toasts";
import type { Source } from "../items/kinds";
import { refreshItems } from "../items/queries";

export const reviewQuery = (source: Source, item: string) =>
  queryOptions({
    queryKey: ["items", "review", source, item],
    async queryFn() {
      const draft = openDrafts.get(item);
      // The typing is over, or the canvas would add its places to it and undeploy the draft.
      draft?.store.setState({ typing: false });
      await draft?.save();
      return unwrap(api.GET("/api/compare/{item}", { params: { path: { item }, query: { source } } }));
    },
    gcTime: 0,
  });

export function useDeploy() {
  const deploy = useMutation({
    meta: { inline: true },
    mutationFn: (body: DeployRequest) => unwrap(api.POST("/api/deploy", { body })),
    onSuccess({ items }) {
      const [only] = items;
      const one = items.length === 1 && only?.number;
      toast(
        "success",
        one ? `“${only.path}” is deployed as v${one}.` : `Deployed ${formatCount(items.length, "change")}.`,
      );
    },
    onSettled: refreshItems,
  });
  const hasProblems = deploy.error instanceof Refused && deploy.error.answer.code === "has-problems";
  return { ...deploy, hasProblems };
}
