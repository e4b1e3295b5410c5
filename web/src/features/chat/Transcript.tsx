import { useState } from "react";
import type { Turn } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Standing } from "./Approval";
import { Exchange } from "./Exchange";
import { useSubject } from "./subject";

const turnsAtOnce = 40;

export default function Transcript({ turns }: { turns: Turn[] }) {
  const consents = turns.flatMap(({ calls = [] }) =>
    calls.flatMap(({ allowed, shared }) => [allowed, shared]),
  );
  const approvals = consents.filter((consent) => consent === "chat").length;
  const { id } = useSubject();
  const [shown, setShown] = useState(turnsAtOnce);
  return (
    <>
      {turns.length > shown && (
        <Button variant="quiet" onPress={() => setShown(shown + turnsAtOnce)}>
          Show earlier messages
        </Button>
      )}
      {turns.slice(-shown).map((turn) => (
        <Exchange key={turn.id} turn={turn} isLast={turn === turns.at(-1)} />
      ))}
      {approvals > 0 && <Standing chat={id} approvals={approvals} />}
    </>
  );
}
