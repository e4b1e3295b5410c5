import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { SentRequest, Turn } from "@/api/schema";
import { CodeBlock } from "@/ui/CodeBlock";
import { Dialog } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { Loading, Notice } from "@/ui/Status";
import styles from "./Chat.module.css";
import { passagesOf } from "./passages";
import { sentQuery } from "./queries";

export default function SentDialog({ turn, onClose }: { turn: Turn; onClose: () => void }) {
  return <RequestsDialog lead={`To ${turn.model}.`} sent={useQuery(sentQuery(turn))} onClose={onClose} />;
}

interface Props {
  lead: string;
  sent: UseQueryResult<{ requests: SentRequest[] }>;
  onClose(): void;
}

export function RequestsDialog({ lead, sent: { data, error, isPending }, onClose }: Props) {
  return (
    <Dialog title="What was sent" size="large" onClose={onClose}>
      <p className="muted">{lead} Headers, which hold the key, are not kept.</p>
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

function Request({ request: { url, body }, number }: { request: SentRequest; number: number }) {
  return (
    <div className={styles.sent}>
      <h3>
        Request {number} to <code className="muted">{url}</code>
      </h3>
      {passagesOf(JSON.parse(body)).map(({ role, text }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
        <Disclosure key={index} title={role} defaultExpanded={role !== "system" && role !== "grammar"}>
          <CodeBlock label={`Request ${number}, message ${index + 1}`} text={text} />
        </Disclosure>
      ))}
      <Disclosure title="Exactly as sent">
        <CodeBlock label={`Request ${number} as sent`} text={body} />
      </Disclosure>
    </div>
  );
}
