import { lazy, Suspense, useEffect } from "react";
import { useAction } from "@/core/actions/registry";
import { ActionButton } from "../commands/ActionButton";
import { hideHistory, showHistory, useShownHistory } from "./history";

const HistoryDialog = lazy(() => import("./HistoryDialog"));

/** The toolbar's way into the history, which also shows it when something else asks. */
export function HistoryButton() {
  const open = useShownHistory((history) => history.open);
  useAction("pipeline.history", () => showHistory());
  useEffect(() => hideHistory, []);
  return (
    <>
      <ActionButton id="pipeline.history" />
      <Suspense>{open && <HistoryDialog />}</Suspense>
    </>
  );
}
