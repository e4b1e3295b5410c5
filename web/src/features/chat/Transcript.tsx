import type { Turn } from "@/api/schema";
import { Exchange } from "./Exchange";

export default function Transcript({ turns }: { turns: Turn[] }) {
  return turns.map((turn) => <Exchange key={turn.id} turn={turn} isLast={turn === turns.at(-1)} />);
}
