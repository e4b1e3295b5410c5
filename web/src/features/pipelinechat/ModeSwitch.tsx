import { ChevronDown } from "lucide-react";
import { Button } from "react-aria-components";
import { type ChatMode, usePreferences } from "@/core/preferences";
import { Menu } from "@/ui/Menu";
import { MenuChoices } from "@/ui/MenuChoices";
import styles from "../chat/Composer.module.css";

export const chatModes: Record<ChatMode, { label: string; note: string; prompt: string }> = {
  auto: { label: "Auto", note: "Chooses Chat or Agent", prompt: "Ask a question, or say what you want…" },
  chat: { label: "Chat", note: "Answers, and changes nothing", prompt: "Ask about this pipeline…" },
  agent: { label: "Agent", note: "Edits in several rounds", prompt: "Say what to build or change…" },
  build: { label: "Simple build", note: "One reply, to review", prompt: "Say what you want…" },
};

const options = (Object.keys(chatModes) as ChatMode[]).map((id) => ({ id, ...chatModes[id] }));

export function ModeSwitch() {
  const mode = usePreferences(({ chatMode }) => chatMode);
  const { label } = chatModes[mode];
  const trigger = (
    <Button className={styles.mode} aria-label={`Mode: ${label}`}>
      {label}
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuChoices
        title="Mode"
        options={options}
        chosen={[mode]}
        onPick={(chatMode) => usePreferences.setState({ chatMode })}
      />
    </Menu>
  );
}
