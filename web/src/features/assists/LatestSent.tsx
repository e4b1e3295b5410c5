import { useQuery } from "@tanstack/react-query";
import type { SentRequest } from "@/api/schema";
import { Dialog } from "@/ui/Dialog";
import { Loading, Notice } from "@/ui/Status";
import { Request } from "../chat/SentDialog";

interface Props {
  /** Tells one list of requests from another. */
  of: string;
  load(): Promise<{ requests: SentRequest[] }>;
  onClose(): void;
}

/** The requests of a feature that is no chat, and so keeps only its last few. */
export default function LatestSent({ of, load, onClose }: Props) {
  const { data, error, isPending } = useQuery({ queryKey: ["latest sent", of], queryFn: load, gcTime: 0 });
  return (
    <Dialog title="What was sent" size="large" onClose={onClose}>
      <p className="muted">The last requests, the latest first. Headers, which hold the key, are not kept.</p>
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
