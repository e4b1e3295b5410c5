import type { Draft } from "@/core/draft/draft";
import { useHeld } from "@/core/draft/useHeld";
import { Switch } from "@/ui/Checkbox";
import { TextField } from "@/ui/Field";
import styles from "./ScriptAi.module.css";
import { useItemSettings } from "./settings";

/** Lets those who run a script or a workflow fill in its form from a sentence. */
export function FormFillingSetting({ draft, file }: { draft: Draft; file: string }) {
  const { settings, error, change } = useItemSettings(draft, file);
  const saved = settings?.form_filling;
  const [instructions, hold] = useHeld(
    draft,
    saved?.enabled ? (saved.instructions ?? "") : undefined,
    (text) => change({ form_filling: { enabled: text !== undefined, instructions: text } }, true),
  );
  return (
    <div className={styles.setting}>
      <Switch
        isSelected={instructions !== undefined}
        isDisabled={!saved || Boolean(error)}
        onChange={(on) => hold(on ? "" : undefined)}
      >
        AI form filling
      </Switch>
      {instructions === undefined ? (
        <p className={styles.hint}>Lets whoever runs this fill in its form from a sentence.</p>
      ) : (
        <TextField
          label="Instructions for the model"
          rows={3}
          maxLength={8000}
          placeholder="Amounts are in cents. Use the staging database unless production is named."
          description="Optional. Password fields are never filled in."
          value={instructions}
          onChange={hold}
        />
      )}
    </div>
  );
}
