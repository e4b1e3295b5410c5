import { Eye, Sparkles } from "lucide-react";
import { Button, Tip } from "@/ui/Button";
import { errorMention } from "../mentions/mentions";
import { type CodeSubject, useCodeAsk } from "./editing";
import styles from "./ScriptAi.module.css";

interface Props extends CodeSubject {
  run: string;
  /** The key of the step that failed, in a workflow's run. */
  step?: string;
}

/** Asks for a fix of what a test failed with. The error's text goes to the model only by its own button. */
export function AiFix({ run, step, ...subject }: Props) {
  const { press, isBusy } = useCodeAsk(subject);
  const failure = { kind: "failure", id: run, path: step, label: "The error’s class and line" };
  return (
    <div className={styles.buttons}>
      <Tip label="Tells the model the line and the kind of error, and none of your data">
        <Button icon={Sparkles} isDisabled={isBusy} onPress={() => press("fix", undefined, [failure])}>
          AI Fix
        </Button>
      </Tip>
      <Tip label="Also sends this message, with any values from your data that it shows">
        <Button
          icon={Eye}
          isDisabled={isBusy}
          onPress={() => press("fix", undefined, [errorMention(run, step)])}
        >
          Fix, sharing this message
        </Button>
      </Tip>
    </div>
  );
}
