import type { Turn, TurnDelta } from "@/api/schema";

export const isActive = (turn: Turn | undefined) => turn?.state === "running" || turn?.state === "paused";

/** A turn only moves forward: from being active, perhaps through a proposal, to an end, which may be reverted. */
function stageOf(turn: Turn): number {
  if (isActive(turn) || turn.state === "interrupted") return 0;
  if (turn.state === "pending") return turn.holds_code ? 1 : 2;
  return turn.state === "reverted" ? 4 : 3;
}

const revisionOf = ({ revision = 0 }: Turn) => revision;

/** Adds news of a turn to a chat. Events and replies can overtake each other, so old news is ignored. */
export function withTurn(turns: Turn[], heard: Turn): Turn[] {
  const known = turns.find(({ id }) => id === heard.id);
  if (!known) return [...turns, heard].sort((a, b) => (a.id < b.id ? -1 : 1));
  // A restart counts revisions anew.
  const isResumed = known.state === "interrupted" && isActive(heard);
  const lead = isResumed ? 1 : stageOf(heard) - stageOf(known) || revisionOf(heard) - revisionOf(known);
  return lead > 0 ? turns.with(turns.indexOf(known), heard) : turns;
}

/** A delta fits only the revision before its own. */
export function withDelta(turns: Turn[], delta: TurnDelta): Turn[] {
  const { revision } = delta;
  return turns.map((turn) =>
    turn.id === delta.turn && isActive(turn) && revisionOf(turn) === revision - 1
      ? { ...turn, ...changeOf(turn, delta), revision }
      : turn,
  );
}

function changeOf({ partial = "", reasoning = "", html = "" }: Turn, { kind, text, keep = 0 }: TurnDelta) {
  switch (kind) {
    case "restart":
      return { partial: "" };
    case "text":
      return { partial: partial + text };
    case "reasoning":
      return { reasoning: reasoning + text };
    case "html":
      return { html: html.slice(0, keep) + text };
  }
}
