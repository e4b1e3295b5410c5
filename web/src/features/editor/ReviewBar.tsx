import { lazy, Suspense } from "react";
import { useReview } from "../review/proposal";
import { useEditor } from "./context";

const PendingBar = lazy(() => import("./PendingBar"));

/** Says that a change is pending, for as long as one is, and takes the decision on it. */
export function ReviewBar() {
  const { turn } = useReview(useEditor().open.draft);
  return <Suspense>{turn && <PendingBar key={turn.id} turn={turn} />}</Suspense>;
}
