import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { useAction } from "@/core/actions/registry";
import type { Draft } from "@/core/draft/draft";
import { useHeld } from "@/core/draft/useHeld";
import { Notice } from "@/ui/Status";
import { AssistButton } from "../assists/AssistButton";
import { openChat } from "../chat/unsent";
import { settingsFile } from "../scripts/LanguageChoice";
import { ValueField } from "../values/ValueField";
import { FormFillingSetting } from "./FormFillingSetting";
import styles from "./ScriptAi.module.css";
import { useItemSettings } from "./settings";

const aText = { type: "string" };

/** The settings that have a form, above the file that holds them all. */
export function ScriptSettings({ draft, language, code }: { draft: Draft; language: string; code: string }) {
  const { settings, error, change } = useItemSettings(draft, settingsFile);
  const [summary, hold] = useHeld(draft, settings?.summary, (text = "") => change({ summary: text }, true));
  useAction("copilot.ask", () => openChat(draft.id));

  async function summarise(signal: AbortSignal) {
    const body = { language, code };
    await change(await unwrap(api.POST("/api/assists/summary", { body, signal })));
  }

  return (
    <div className={styles.settings}>
      {error && <Notice tone="warning">{error.message}</Notice>}
      <ValueField
        plain
        label="Summary"
        schema={aText}
        value={summary}
        onChange={(text = "") => hold(String(text))}
        actions={<AssistButton label="Write the summary from the code" onAsk={summarise} />}
      />
      <FormFillingSetting draft={draft} file={settingsFile} />
    </div>
  );
}
