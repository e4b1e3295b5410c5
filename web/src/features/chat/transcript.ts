import type { Turn, TurnDelta } from "@/api/schema";

/** A turn only moves forward: from running, perhaps through pending, to an end. */
function progressOf({ state }: Turn): number {
  if (state === "running") return 0;
  return state === "pending" ? 1 : 2;
}

/** A running turn is told again with each search and notice. */
function notesOf({ searches, notices }: Turn): number {
  return JSON.stringify([searches ?? [], notices ?? []]).length;
}

/** Adds news of a turn to a chat. Events and replies can overtake each other, so old news is ignored. */
export function withTurn(turns: Turn[], heard: Turn): Turn[] {
  const known = turns.find(({ id }) => id === heard.id);
  if (!known) return [...turns, heard].sort((a, b) => (a.id < b.id ? -1 : 1));
  const isNews =
    progressOf(heard) > progressOf(known) || (known.state === "running" && notesOf(heard) > notesOf(known));
  return isNews ? turns.with(turns.indexOf(known), heard) : turns;
}

export function withDelta(turns: Turn[], { turn: id, kind, text }: TurnDelta): Turn[] {
  return turns.map((turn) => {
    if (turn.id !== id || turn.state !== "running") return turn;
    if (kind === "restart") return { ...turn, partial: "" };
    if (kind === "reasoning") return { ...turn, reasoning: (turn.reasoning ?? "") + text };
    return kind === "text" ? { ...turn, partial: (turn.partial ?? "") + text } : turn;
  });
}
