import type { Preferences } from "@/api/schema";
import { Switch } from "@/ui/Checkbox";
import { Select } from "@/ui/Select";
import { useCopilotPreferences, variants } from "./preferences";
import styles from "./Settings.module.css";

const explanations: Record<Preferences["variant"], string> = {
  live: "Each edit lands on the canvas and is tried on your data. One that fails is undone, and one action reverts them all. Writers and SQL wait for your approval.",
  staged:
    "The agent writes one step a round, and bundles them into a change for you to review. It suits small models.",
  single: "The agent writes the whole change at once, for you to review. It suits strong models.",
};

const options = Object.entries(variants).map(([id, { title }]) => ({ id, label: title }));

/** How the agent works, and what a model is asked in the background. */
export function AgentPage() {
  const { preferences, change } = useCopilotPreferences();
  if (!preferences) return null;
  const { variant, verify, suggest } = preferences;
  return (
    <>
      <header>
        <h3>Agent and suggestions</h3>
        <p className="muted">These follow you from one pipeline to the next. Changes apply at once.</p>
      </header>
      <div className={styles.card}>
        <Select
          label="Agent variant"
          options={options}
          value={variant}
          onChange={(id) => change({ variant: id as typeof variant })}
        />
        <p className={styles.hint}>
          {explanations[variant]} {variant !== "staged" && "A model that cannot call tools works Staged."}
        </p>
      </div>
      <div className={styles.card}>
        <Switch isSelected={verify} onChange={(on) => change({ verify: on })}>
          Verify plan completion
        </Switch>
        <p className={styles.hint}>Adds a round in which the agent checks its work against your request.</p>
      </div>
      <div className={styles.card}>
        <Switch isSelected={suggest} onChange={(on) => change({ suggest: on })}>
          Background suggestions
        </Switch>
        <p className={styles.hint}>
          The model for small tasks adds to the next steps, formulas and join keys that Headrace suggests, and
          a chat takes up its background job when that ends. With this off, a model is called only when you
          ask.
        </p>
      </div>
    </>
  );
}
