import { Sparkles } from "lucide-react";
import { useState } from "react";
import { shortcutLabel } from "@/core/actions/keys";
import { Button, IconButton } from "@/ui/Button";
import { Switch } from "@/ui/Checkbox";
import { Segmented } from "@/ui/Segmented";
import { AiPopover } from "../assists/PromptPopover";
import { SentenceField } from "../assists/SentenceField";
import { SentLink } from "../assists/SentLink";
import { type CodeSubject, selectionIn, useCodeAsk } from "./editing";
import { QuickActions } from "./QuickActions";
import styles from "./ScriptAi.module.css";
import { useCompletionSwitch } from "./useCompletion";

interface Props extends CodeSubject {
  /** The user has written nothing yet. */
  isBlank: boolean;
  /** Shows only the icon. */
  compact?: boolean;
}

/** Generates or edits the code from one sentence, and holds the user's switch for completion. */
export function CodeAi({ compact, ...props }: Props) {
  const label = "Write with AI";
  const trigger = compact ? (
    <IconButton icon={Sparkles} label={label} />
  ) : (
    <Button variant="quiet" icon={Sparkles} aria-label={label}>
      AI
    </Button>
  );
  return (
    <AiPopover {...{ label, trigger }} placement="bottom start">
      {(close) => <Choices {...props} close={close} />}
    </AiPopover>
  );
}

const modes = { generate: "Generate", edit: "Edit" };

function Choices({ isBlank, close, ...subject }: Props & { close(): void }) {
  const [mode, setMode] = useState<keyof typeof modes>(isBlank ? "generate" : "edit");
  const { ask } = useCodeAsk(subject);
  const selected = mode === "edit" ? selectionIn() : [];
  const sent = [...selected, ...(subject.implied ?? [])].map(({ label }) => `${label}. `).join("");
  return (
    <>
      <div className={styles.row}>
        <Segmented label="What to do" options={modes} value={mode} onChange={setMode} />
        <span className={styles.hint}>
          <kbd>{shortcutLabel("copilot.ask")}</kbd> for the chat
        </span>
      </div>
      <SentenceField
        autoFocus
        label={mode === "edit" ? "What to change" : "What the code should do"}
        placeholder={mode === "edit" ? "Say what to change…" : "Say what it takes, does and returns…"}
        onAsk={(request) => ask(mode, request, selected).then(close)}
        note={`${sent}Nothing changes until you apply it.`}
      />
      {!isBlank && <QuickActions {...subject} onAsked={close} />}
      <Completion />
    </>
  );
}

function Completion() {
  const { offered, isOn, switchTo } = useCompletionSwitch();
  return (
    <div className={styles.completion}>
      <Switch isSelected={isOn} isDisabled={!offered} onChange={switchTo}>
        Complete as I type
      </Switch>
      <p className={styles.hint}>
        {offered ? (
          <>
            Tab takes a suggestion. <SentLink assist="completion" />
          </>
        ) : (
          "Off in this workspace. An admin can switch it on in its AI settings."
        )}
      </p>
    </div>
  );
}
