import { queryOptions } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { queryClient } from "@/api/queries";
import type { Matches, Node } from "@/api/schema";
import { useAsk, useTurn } from "../chat/queries";
import { hubQuery } from "../hub/queries";
import { useEditing } from "../workflows/context";
import { describe, instructionsOf, isUnwritten } from "../workflows/steps";
import { changeBuilding, useBuilding } from "./building";

const mostOffered = 3;

/** The ready-made scripts that fit a step. A trigger's must keep state, and no other's may. */
export function offersQuery(node: Node, instructions: string) {
  const isTrigger = describe(node).kind === "trigger";
  return queryOptions({
    ...hubQuery(instructions),
    enabled: instructions !== "" && (node.op === "rawscript" || node.op === "script"),
    select: ({ scripts }: Matches) =>
      scripts
        .filter(({ source, trigger = false }) => source === "workspace" || trigger === isTrigger)
        .slice(0, mostOffered),
  });
}

export type Build = ReturnType<typeof useBuild>;

/** Writes nodes one at a time. In a row of them, each waits until the one before is accepted. */
export function useBuild() {
  const { draft, graph } = useEditing();
  const building = useBuilding(draft.id);
  const turn = useTurn(draft.id, building.turn);
  const ask = useAsk(draft, { inline: true });

  function write(id: string, script?: string) {
    // The button that was pressed is about to go, and Accept will follow the instructions.
    changeBuilding(draft.id, { current: id, turn: undefined, wantsFocus: true });
    ask.mutate(
      { mode: "step", steps: [id], script },
      { onSuccess: (started) => changeBuilding(draft.id, { turn: started.id }) },
    );
  }

  async function writeAll(ids: string[]) {
    const [node, ...rest] = ids.flatMap((id) => graph.nodes.find((node) => node.id === id) ?? []);
    ask.reset();
    changeBuilding(draft.id, { current: node?.id, queue: node && rest.map(({ id }) => id), turn: undefined });
    if (!node) return;
    const { enabled, select, ...query } = offersQuery(node, instructionsOf(node));
    const found =
      enabled && isUnwritten(node) && (await queryClient.fetchQuery(query).catch(() => undefined));
    // The user first chooses between what is ready-made and new code.
    if (found && select?.(found).length) changeBuilding(draft.id, { wantsFocus: true });
    else write(node.id);
  }

  const goOn = () => writeAll(building.queue ?? []);
  const onDone = useEffectEvent(goOn);
  // In a row, a node that came out as it was has nothing to accept.
  const isDone = turn?.state === "accepted" || (turn?.state === "answered" && building.queue !== undefined);
  const done = isDone ? turn.id : undefined;
  useEffect(() => {
    if (done) onDone();
  }, [done]);

  const isBusy = ask.isPending || turn?.state === "running";
  return {
    ...building,
    ...{ turn, isBusy, write, writeAll, goOn },
    error: ask.error,
    /** Nothing else is looked at while a node is being written or reviewed. */
    visit(current: string) {
      if (current === building.current || isBusy || turn?.state === "pending") return;
      ask.reset();
      changeBuilding(draft.id, { current, queue: undefined, turn: undefined });
    },
  };
}
