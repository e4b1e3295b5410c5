import { AtSign, EyeOff, GitCompareArrows, Sparkles } from "lucide-react";
import { useMemo } from "react";
import { shortcutLabel } from "@/core/actions/keys";
import { Empty } from "@/ui/Status";
import composer from "../chat/Composer.module.css";
import { ItemChat } from "../chat/ItemChat";
import { useUnsent } from "../chat/unsent";
import { Welcome } from "../chat/Welcome";
import { Mentions } from "../mentions/mentions";
import { CodeDecision } from "./CodeDecision";
import type { CodeSubject } from "./editing";
import { QuickTray } from "./QuickActions";

export function ScriptChat({ draft, place, implied = [] }: CodeSubject) {
  const subject = useMemo(() => ({ id: draft.id, draft, Decision: CodeDecision }), [draft]);
  const { chips } = useUnsent(draft.id);
  const unnamed = implied.filter(({ label }) => !chips.some((chip) => chip.label === label));
  const pins = unnamed.map(({ label }) => (
    <p key={label} className={composer.pins} title="It is chosen in the test’s form">
      <span className={composer.pin}>
        <AtSign />
        <span className="truncate">{label}</span>
      </span>
    </p>
  ));
  return (
    <ItemChat
      {...{ subject, pins, Mentions }}
      welcome={<ScriptWelcome />}
      placeholder="Ask about the code, or say what to change…"
      ask={() => ({ mode: "code", place, context: [...chips.map(({ mention }) => mention), ...unnamed] })}
      tray={<QuickTray {...{ draft, place, implied }} />}
    />
  );
}

function ScriptWelcome() {
  return (
    <Welcome
      promises={[
        [EyeOff, "The model sees this code. It sees no result, log or error text unless you share it."],
        [AtSign, "@ adds a schema, the last error, the deployed diff or another item."],
        [GitCompareArrows, "Each change is checked, and you apply or discard it part by part."],
      ]}
    >
      <Empty icon={Sparkles} tone="accent" title="Ask, or say what should change">
        Select some code and press {shortcutLabel("copilot.ask")} to ask about just that.
      </Empty>
    </Welcome>
  );
}
