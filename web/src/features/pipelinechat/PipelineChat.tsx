import { lazy, useMemo } from "react";
import { type ChatMode, usePreferences } from "@/core/preferences";
import { ItemChat } from "../chat/ItemChat";
import { ModeSwitch, type Modes } from "../chat/ModeSwitch";
import { usePendingTurn } from "../chat/queries";
import { useUnsent } from "../chat/unsent";
import { ActionButton } from "../commands/ActionButton";
import { useEditor } from "../editor/context";
import { About, Pins, useSelectedSteps } from "./Pins";
import { PipelineWelcome } from "./PipelineWelcome";

const Cards = lazy(() => import("./Cards"));
const Decision = lazy(async () => ({ default: (await import("../review/Decision")).Decision }));

const chatModes: Modes<ChatMode> = {
  auto: { label: "Auto", note: "Chooses Chat or Agent", prompt: "Ask a question, or say what you want…" },
  chat: { label: "Chat", note: "Answers, and changes nothing", prompt: "Ask about this pipeline…" },
  agent: { label: "Agent", note: "Edits in several rounds", prompt: "Say what to build or change…" },
  build: { label: "Simple build", note: "One reply, to review", prompt: "Say what you want…" },
};

const codeModes = ["build", "command", "regenerate"];

export function PipelineChat() {
  const { open, select } = useEditor();
  const { draft } = open;
  const subject = useMemo(
    () => ({ id: draft.id, draft, codeModes, About, Cards, Decision, onStep: select }),
    [draft, select],
  );
  const mode = usePreferences(({ chatMode }) => chatMode);
  const pending = usePendingTurn(draft.id);
  const selected = useSelectedSteps();
  const pinned = useUnsent(draft.id).text.includes("@flow") ? [] : selected;
  return (
    <ItemChat
      subject={subject}
      actions={<ActionButton id="copilot.document" />}
      welcome={<PipelineWelcome />}
      placeholder={
        pending && mode !== "chat"
          ? "Accept the change to build on it, or ask for another in its place…"
          : chatModes[mode].prompt
      }
      ask={() => ({ mode, steps: pinned.map(({ id }) => id) })}
      pins={<Pins steps={pinned} />}
      modes={
        <ModeSwitch
          modes={chatModes}
          mode={mode}
          onPick={(chatMode) => usePreferences.setState({ chatMode })}
        />
      }
    />
  );
}
