import { BookOpen, Bug, Gauge, MessageCircleQuestionMark, ShieldCheck } from "lucide-react";
import { Button } from "react-aria-components";
import { type CodeSubject, selectionIn, useCodeAsk } from "./editing";
import styles from "./ScriptAi.module.css";

const actions = [
  {
    title: "Explain",
    icon: MessageCircleQuestionMark,
    mode: "explain",
    request: "Explain what this code does.",
  },
  { title: "Fix bugs", icon: Bug, mode: "edit", request: "Find and fix the bugs in this code." },
  {
    title: "Optimise",
    icon: Gauge,
    mode: "edit",
    request: "Make this code faster or simpler, with the same results.",
  },
  {
    title: "Document",
    icon: BookOpen,
    mode: "edit",
    request: "Document this code in comments, and change nothing else.",
  },
  {
    title: "Handle errors",
    icon: ShieldCheck,
    mode: "edit",
    request: "Make this code fail clearly on bad input and failed calls.",
  },
] as const;

/** The usual requests, each about the selection if there is one. */
export function QuickActions({ onAsked, ...subject }: CodeSubject & { onAsked?(): void }) {
  const { press, isBusy } = useCodeAsk(subject);
  return (
    <fieldset className={styles.quick} aria-label="Quick actions">
      {actions.map(({ title, icon: Icon, mode, request }) => (
        <Button
          key={title}
          isDisabled={isBusy}
          onPress={() => {
            press(mode, request, selectionIn());
            onAsked?.();
          }}
        >
          <Icon /> {title}
        </Button>
      ))}
    </fieldset>
  );
}

/** The same, above a chat's message. */
export function QuickTray(subject: CodeSubject) {
  return (
    <div className={styles.tray}>
      <QuickActions {...subject} />
    </div>
  );
}
