import { useQuery } from "@tanstack/react-query";
import type { SentRequest } from "@/api/schema";
import { RequestsDialog } from "../chat/SentDialog";

interface Props {
  /** Tells one list of requests from another. */
  of: string;
  load(): Promise<{ requests: SentRequest[] }>;
  onClose(): void;
}

/** The requests of a feature that is no chat, and so keeps only its last few. */
export default function LatestSent({ of, load, onClose }: Props) {
  const sent = useQuery({ queryKey: ["latest sent", of], queryFn: load, gcTime: 0 });
  return <RequestsDialog lead="The last requests, the latest first." sent={sent} onClose={onClose} />;
}
