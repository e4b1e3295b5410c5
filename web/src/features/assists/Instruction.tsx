import { Sparkles } from "lucide-react";
import { useEffect, useEffectEvent, useLayoutEffect, useState } from "react";
import { Input, TextField } from "react-aria-components";
import { perform } from "@/core/actions/registry";
import { Button } from "@/ui/Button";
import { Form } from "@/ui/Form";
import { Notice } from "@/ui/Status";
import { titleOf } from "../canvas/looks";
import { Doing } from "../chat/Progress";
import { useAsk, useTurn } from "../chat/queries";
import { Reason } from "../chat/Reason";
import { isActive } from "../chat/transcript";
import picker from "../commands/Commands.module.css";
import { PickerFrame } from "../commands/Picker";
import { useEditor } from "../editor/context";
import { useSelectedSteps } from "../pipelinechat/Pins";
import styles from "./Assists.module.css";

/** One instruction, in the command palette's place. It closes once there is a change to review. */
export function Instruction({ first, onClose }: { first: string; onClose(): void }) {
  const { draft } = useEditor().open;
  const steps = useSelectedSteps();
  const [request, setRequest] = useState(first);
  const ask = useAsk(draft, { inline: true });
  const turn = useTurn(draft.id, ask.data?.id);
  const busy = ask.isPending || isActive(turn);

  function send() {
    if (request.trim() && !busy) ask.mutate({ mode: "command", request, steps: steps.map(({ id }) => id) });
  }
  const sendFirst = useEffectEvent(send);
  useEffect(() => sendFirst(), []);

  const close = useEffectEvent(onClose);
  const isOver = turn?.state === "pending" || turn?.state === "paused";
  // A dialog gives the focus back at the next frame. Closed from a plain effect, it may leave the page inert until after that.
  useLayoutEffect(() => {
    if (isOver) close();
  }, [isOver]);

  return (
    <PickerFrame title="Tell the copilot" onClose={onClose}>
      <Form onSubmit={send}>
        <TextField
          aria-label="Instruction"
          autoFocus
          className={picker.search}
          value={request}
          isReadOnly={busy}
          onChange={setRequest}
        >
          <Sparkles />
          <Input placeholder="Say what to change…" />
          <span className={picker.caption}>{steps.map(titleOf).join(", ") || "@flow"}</span>
        </TextField>
      </Form>
      <div className={styles.instruction} aria-live="polite">
        {busy ? (
          <>
            <Doing turn={turn} />
            <Button isDisabled={!turn} onPress={() => perform("copilot.stop")}>
              Stop
            </Button>
          </>
        ) : (
          <>
            {ask.error && <Notice tone="danger">{ask.error.message}</Notice>}
            {turn?.message && <Reason turn={turn} />}
            <p className="muted">
              {ask.isIdle
                ? "Enter stages it as a change for you to review."
                : "Reword it, or press Enter to try again."}
            </p>
          </>
        )}
      </div>
    </PickerFrame>
  );
}
