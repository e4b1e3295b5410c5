import type { Turn } from "@/api/schema";
import { Standing } from "./Approval";
import { Exchange } from "./Exchange";
import { useSubject } from "./subject";

export default function Transcript({ turns }: { turns: Turn[] }) {
  const consents = turns.flatMap(({ calls = [] }) =>
    calls.flatMap(({ allowed, shared }) => [allowed, shared]),
  );
  const approvals = consents.filter((consent) => consent === "chat").length;
  const { id } = useSubject();
  return (
    <>
      {turns.map((turn) => (
        <Exchange key={turn.id} turn={turn} isLast={turn === turns.at(-1)} />
      ))}
      {approvals > 0 && <Standing chat={id} approvals={approvals} />}
    </>
  );
}
