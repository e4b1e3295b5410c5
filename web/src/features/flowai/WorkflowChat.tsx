import { EyeOff, GitCompareArrows, ListOrdered, Pin, Sparkles, Undo2 } from "lucide-react";
import { useMemo } from "react";
import { create } from "zustand";
import type { Turn } from "@/api/schema";
import { perform } from "@/core/actions/registry";
import type { Draft } from "@/core/draft/draft";
import { Button } from "@/ui/Button";
import { Segmented } from "@/ui/Segmented";
import { Empty } from "@/ui/Status";
import chat from "../chat/Chat.module.css";
import { Pill } from "../chat/Chips";
import composer from "../chat/Composer.module.css";
import { ItemChat } from "../chat/ItemChat";
import { Welcome } from "../chat/Welcome";
import { Mentions } from "../mentions/mentions";
import { CodeDecision } from "../scriptai/CodeDecision";
import { QuickTray } from "../scriptai/QuickActions";
import { useEditing } from "../workflows/context";
import { Decision as CanvasDecision } from "./ProposalBar";

const modes = { workflow: "Workflow", script: "Script" };

export const useChatAbout = create<{ mode: keyof typeof modes }>(() => ({ mode: "workflow" }));

function Decision(props: { draft: Draft; turn: Turn }) {
  return props.turn.place ? <CodeDecision {...props} /> : <CanvasDecision {...props} />;
}

/** The workflow's chat. With an inline step selected, it can be about that step's code alone. */
export function WorkflowChat() {
  const { draft, graph, selected, select } = useEditing();
  const subject = useMemo(() => ({ id: draft.id, draft, About, Decision, onStep: select }), [draft, select]);
  const { mode } = useChatAbout();
  const node = graph.nodes.find(({ id }) => id === selected);
  const step = node?.op === "rawscript" && mode === "script" ? node.id : undefined;
  const pins = node && (
    <ul className={composer.pins} aria-label="Pinned steps">
      <Pill icon={Pin} label={node.id} verb="Unpin" onRemove={() => select(undefined)} />
    </ul>
  );
  return (
    <ItemChat
      subject={subject}
      welcome={<WorkflowWelcome />}
      placeholder={step ? `Ask about the code of ${step}, or change it…` : "Say what the workflow should do…"}
      ask={() => (step ? { mode: "code", place: { step } } : { mode: "agent", steps: node && [node.id] })}
      pins={pins}
      Mentions={Mentions}
      tray={step && <QuickTray draft={draft} place={{ step }} />}
      modes={
        node?.op === "rawscript" && (
          <Segmented
            label="About"
            options={modes}
            value={mode}
            onChange={(mode) => useChatAbout.setState({ mode })}
          />
        )
      }
    />
  );
}

function About({ turn: { steps, place } }: { turn: Turn }) {
  const about = place?.step ?? steps?.join(", ");
  return (
    about && (
      <p className={chat.about}>
        <Pin />
        <span className="truncate">{about}</span>
      </p>
    )
  );
}

function WorkflowWelcome() {
  const build = (
    <Button icon={ListOrdered} onPress={() => perform("copilot.build")}>
      Build step by step
    </Button>
  );
  return (
    <Welcome
      promises={[
        [EyeOff, "The model sees code and the shapes of results, never their values."],
        [GitCompareArrows, "Each change is checked, and shown on the canvas."],
        [Undo2, "One action takes it back."],
      ]}
    >
      <Empty icon={Sparkles} tone="accent" title="What should this workflow do?" actions={build}>
        The copilot adds and changes steps, loops and branches, and wires their inputs.
      </Empty>
    </Welcome>
  );
}
