import { useQuery } from "@tanstack/react-query";
import { Maximize2 } from "lucide-react";
import { useState } from "react";
import type { Node } from "@/api/schema";
import { IconButton } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { useChatAbout } from "../flowai/WorkflowChat";
import { AssistedCode } from "../scriptai/AssistedCode";
import { CodeAi } from "../scriptai/CodeAi";
import { languagesQuery } from "../scripts/languages";
import { ScriptSource } from "../scripts/ScriptSource";
import values from "../values/Values.module.css";
import { useEditing } from "./context";
import styles from "./Settings.module.css";

interface Props {
  node: Node;
  code: string;
  onChange(code: string): void;
}

/** An inline step's code, in the script editor with its copilot. */
export function StepCode({ node: { id, parent, language = "" }, code, onChange }: Props) {
  const subject = { draft: useEditing().draft, place: { step: id } };
  const [enlarged, setEnlarged] = useState(false);
  const starter = useQuery(languagesQuery).data?.find(({ name }) => name === language)?.starter;
  const label = `Code of ${id}`;

  function turnToChat() {
    setEnlarged(false);
    useChatAbout.setState({ mode: "script" });
  }
  const ai = <CodeAi {...subject} compact={!enlarged} isBlank={code === starter || !code.trim()} />;
  const source = (
    <AssistedCode {...subject} language={language} onAsk={turnToChat}>
      <ScriptSource
        {...{ label, language, code, onChange }}
        entry={parent === "/preprocessor" ? "preprocessor" : undefined}
      />
    </AssistedCode>
  );
  return (
    <div className={values.field}>
      <span className={values.label}>Code</span>
      <div className={styles.code}>{!enlarged && source}</div>
      <div className={values.actions}>
        {!enlarged && ai}
        <IconButton
          icon={Maximize2}
          label="Edit the code in a larger window"
          onPress={() => setEnlarged(true)}
        />
      </div>
      {enlarged && (
        <Dialog title={label} size="large" onClose={() => setEnlarged(false)}>
          <div className={styles.code} data-large>
            {source}
          </div>
          <div>{ai}</div>
        </Dialog>
      )}
    </div>
  );
}
