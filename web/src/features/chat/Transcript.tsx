import type { Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { Exchange } from "./Exchange";

export default function Transcript({ draft, turns }: { draft: Draft; turns: Turn[] }) {
  return turns.map((turn) => (
    <Exchange key={turn.id} draft={draft} turn={turn} isLast={turn === turns.at(-1)} />
  ));
}
