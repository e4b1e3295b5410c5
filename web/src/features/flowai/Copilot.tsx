import { lazy, Suspense, useEffect } from "react";
import { useAction } from "@/core/actions/registry";
import { usePreferences } from "@/core/preferences";
import TurnBar from "../assists/TurnBar";
import { useFailureToasts, useTurnActions } from "../assists/useTurnActions";
import { useLastTurn, usePendingTurn } from "../chat/queries";
import { useReviewAction } from "../scriptai/editing";
import { useEditing } from "../workflows/context";
import { changeBuilding, openBuilder, useBuilding } from "./building";
import { ProposalBar } from "./ProposalBar";
import { useProposal } from "./proposal";
import { WorkflowChat } from "./WorkflowChat";

const Builder = lazy(() => import("./Builder"));

const useChatShown = () => usePreferences(({ chatOpen }) => chatOpen);

/** The builder and the chat share one place, and the chat covers the builder. */
export function useBuilderShown(item: string): boolean {
  const chatShown = useChatShown();
  return Boolean(useBuilding(item).isOpen) && !chatShown;
}

/** The workflow editor's chat and its step-by-step builder. It goes after the editor's `main`. */
export function Copilot() {
  const { draft, select } = useEditing();
  const builderShown = useBuilderShown(draft.id);
  const chatShown = useChatShown();
  useAction("copilot.build", () =>
    builderShown ? changeBuilding(draft.id, { isOpen: false }) : openBuilder(draft.id),
  );
  useTurnActions(draft, useLastTurn(draft.id));
  useFailureToasts(draft.id, !builderShown && !chatShown);

  // A change to one step's code is reviewed in that step's form.
  const edited = usePendingTurn(draft.id)?.place?.step;
  const isAskedFor = useReviewAction(draft);
  useEffect(() => {
    if (edited) select(edited);
  }, [edited, select]);
  useEffect(() => {
    if (edited && isAskedFor) select(edited);
  }, [edited, isAskedFor, select]);
  return (
    <>
      <WorkflowChat />
      <Suspense>{builderShown && <Builder />}</Suspense>
    </>
  );
}

/** Stands above the canvas while a change is pending, or is being written out of sight. */
export function CopilotBar() {
  const { draft } = useEditing();
  const { turn } = useProposal(draft);
  const last = useLastTurn(draft.id);
  const inSight = [useChatShown(), useBuilderShown(draft.id)].includes(true);
  if (turn) return <ProposalBar key={turn.id} {...{ draft, turn }} />;
  return last?.state === "running" && !last.place && !inSight && <TurnBar draft={draft} turn={last} />;
}
