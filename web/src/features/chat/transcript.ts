import type { Turn, TurnDelta } from "@/api/schema";

/** A turn only moves forward: from running, perhaps through pending, to an end. */
function progressOf({ state }: Turn): number {
  if (state === "running") return 0;
  return state === "pending" ? 1 : 2;
}

/** Adds news of a turn to a chat. Events and replies can overtake each other, so old news is ignored. */
export function withTurn(turns: Turn[], heard: Turn): Turn[] {
  const known = turns.find(({ id }) => id === heard.id);
  if (!known) return [...turns, heard].sort((a, b) => (a.id < b.id ? -1 : 1));
  return progressOf(heard) > progressOf(known) ? turns.with(turns.indexOf(known), heard) : turns;
}

export function withDelta(turns: Turn[], { turn: id, kind, text }: TurnDelta): Turn[] {
  if (kind === "reasoning") return turns;
  return turns.map((turn) =>
    turn.id === id ? { ...turn, partial: kind === "restart" ? "" : (turn.partial ?? "") + text } : turn,
  );
}
