import { Sparkles } from "lucide-react";
import { useMemo, useState } from "react";
import type { RunHistory } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Dialog, DialogForm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Select } from "@/ui/Select";
import { Notice } from "@/ui/Status";
import { titleOf } from "../canvas/looks";
import { ChartView } from "../charts/ChartView";
import { useAsk, useTurn } from "../chat/queries";
import { isActive } from "../chat/transcript";
import { Workings } from "../chat/Workings";
import { useEditor } from "../editor/context";
import { Answer } from "./Answer";
import styles from "./Assists.module.css";
import { closeReader, showReader } from "./reader";
import { stepTimes } from "./stepTimes";
import { TurnStatus } from "./TurnStatus";

const whole = "@flow";
const spans = [3, 5, 10, 20, 50].map((count) => ({ id: String(count), label: `The last ${count}` }));

/** Questions about the latest runs, answered beside a chart of their step times. */
export default function Lineage({ id }: { id?: string }) {
  const { open, version, selected } = useEditor();
  const turn = useTurn(open.draft.id, id);
  const ask = useAsk(open.draft, { inline: true });
  const [request, setRequest] = useState(turn?.request ?? "");
  const [step, setStep] = useState((turn ? turn.steps?.[0] : selected) ?? whole);
  const [runs, setRuns] = useState("10");
  const steps = version?.graph.nodes.map((node) => ({ id: node.id, label: titleOf(node) })) ?? [];
  const busy = ask.isPending || isActive(turn);

  function send() {
    if (busy) return;
    ask.mutate(
      { mode: "lineage", request, runs: Number(runs), steps: step === whole ? [] : [step] },
      { onSuccess: (started) => showReader("lineage", started.id) },
    );
  }

  return (
    <Dialog title="Ask about the runs" size="large" onClose={closeReader}>
      <DialogForm onSubmit={send}>
        <div className={styles.question}>
          <TextField
            autoFocus
            label="Question"
            placeholder="Which steps are getting slower?"
            value={request}
            onChange={setRequest}
          />
          <Select
            label="About"
            options={[{ id: whole, label: "The whole pipeline" }, ...steps]}
            value={step}
            onChange={setStep}
          />
          <Select label="Runs" options={spans} value={runs} onChange={setRuns} />
          <Button type="submit" variant="primary" icon={Sparkles} isPending={busy}>
            Ask
          </Button>
        </div>
      </DialogForm>
      {ask.error && <Notice tone="danger">{ask.error.message}</Notice>}
      {turn?.lineage ? (
        <>
          <Times history={turn.lineage} oneStep={turn.steps?.length === 1} />
          <section className={styles.answer} aria-label="Answer" aria-live="polite" aria-busy={busy}>
            <Workings turn={turn} />
            <Answer turn={turn} />
            <TurnStatus turn={turn} />
          </section>
        </>
      ) : (
        <p className="muted">
          The model is told each run’s time, status, row counts and kind of error, and no error text. With no
          question, it sums up what the runs show.
        </p>
      )}
    </Dialog>
  );
}

function Times({ history, oneStep }: { history: RunHistory; oneStep: boolean }) {
  const drawing = useMemo(() => stepTimes(history, oneStep), [history, oneStep]);
  return (
    <div className={styles.chart}>
      <ChartView drawing={drawing} title="Step times" />
    </div>
  );
}
