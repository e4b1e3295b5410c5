import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { inPipeline } from "@/core/draft/open";
import { Dialog } from "@/ui/Dialog";
import { Loading, Notice } from "@/ui/Status";
import { Request } from "../chat/SentDialog";
import { useEditor } from "../editor/context";

export default function SentSuggestions({ onClose }: { onClose(): void }) {
  const { id } = useEditor().open.draft;
  const { data, error, isPending } = useQuery({
    queryKey: ["suggestion requests", id],
    queryFn: () => unwrap(api.GET("/api/pipelines/{pipeline}/suggestions/requests", inPipeline(id))),
    gcTime: 0,
  });
  return (
    <Dialog title="What was sent" size="large" onClose={onClose}>
      <p className="muted">
        The last requests for suggestions, the latest first. Headers, which hold the key, are not kept.
      </p>
      {isPending && <Loading>Loading…</Loading>}
      {error && <Notice tone="danger">{error.message}</Notice>}
      {data?.requests.length === 0 && <p className="muted">Nothing was sent.</p>}
      {data?.requests.map((request, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a retry repeats a request, so only its place tells it apart
        <Request key={index} request={request} number={index + 1} />
      ))}
    </Dialog>
  );
}
