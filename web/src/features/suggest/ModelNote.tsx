import { Sparkles, TriangleAlert } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Button } from "react-aria-components";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { inPipeline } from "@/core/draft/open";
import { useEditor } from "../editor/context";
import type { Added } from "./queries";
import styles from "./Suggest.module.css";

const SentDialog = lazy(() => import("../assists/LatestSent"));

/** The dialog of what was sent, and a function that opens it. */
export function useSentDialog() {
  const [shown, setShown] = useState(false);
  const { id } = useEditor().open.draft;
  const load = () => unwrap(api.GET("/api/pipelines/{pipeline}/suggestions/requests", inPipeline(id)));
  const dialog = shown && (
    <Suspense>
      <SentDialog of={id} load={load} onClose={() => setShown(false)} />
    </Suspense>
  );
  return [dialog, () => setShown(true)] as const;
}

export const ModelMark = () => <Sparkles className={styles.mark} role="img" aria-label="From the model" />;

/** Says what part a model has in some suggestions. Without a model it is nothing. */
export function ModelNote({ added, onShowSent }: { added: Added; onShowSent(): void }) {
  const { asking, degraded, model, switchedOff, switchTo, steps, formulas, keys } = added;
  if (!asking && !degraded && !model && !switchedOff) return null;
  const failed = degraded && !asking;

  function wording() {
    if (switchedOff) return "Model suggestions are off.";
    if (asking) return "Asking the model…";
    if (degraded) return `Degraded to local suggestions. ${degraded}`;
    return (steps ?? formulas ?? keys) ? `From ${model}` : `${model} had nothing to add.`;
  }

  // Nothing can be pressed until the answer is in, since the answer moves this line.
  return (
    <p className={styles.note} data-tone={failed ? "warning" : "neutral"}>
      <span role="status">
        {failed ? <TriangleAlert /> : <Sparkles />} {wording()}
      </span>
      {!asking && !switchedOff && <Button onPress={onShowSent}>What was sent</Button>}
      {!asking && <Button onPress={() => switchTo(switchedOff)}>Turn {switchedOff ? "on" : "off"}</Button>}
    </p>
  );
}
