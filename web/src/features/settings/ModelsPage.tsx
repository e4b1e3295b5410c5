import { Trash2 } from "lucide-react";
import { useState } from "react";
import type { ModelInfo, ModelSettings } from "@/api/schema";
import { formatNumber } from "@/core/format";
import { IconButton } from "@/ui/Button";
import { Select } from "@/ui/Select";
import { Badge } from "@/ui/Status";
import { effortOptions, effortPatch, usualEffort } from "./efforts";
import { useChooseModel } from "./queries";
import styles from "./Settings.module.css";
import { Trial } from "./Trial";
import { WholeNumberField } from "./WholeNumberField";

const sameAsDefault = "same";

/** The models that have been added, and what each is used for. */
export function ModelsPage({ settings }: { settings: ModelSettings }) {
  const choose = useChooseModel();
  const options = settings.models.map(({ id, title }) => ({ id, label: title }));
  return (
    <>
      <header>
        <h3>Your models</h3>
        <p className="muted">To add another, open its provider on the left. Changes here apply at once.</p>
      </header>
      <div className={styles.pair}>
        <Select
          label="Default model"
          options={options}
          value={settings.active?.id ?? ""}
          onChange={(id) => choose.mutate({ default: id })}
        />
        <Select
          label="For small tasks"
          options={[{ id: sameAsDefault, label: "The default model" }, ...options]}
          value={settings.small ?? sameAsDefault}
          onChange={(id) => choose.mutate({ small: id === sameAsDefault ? "" : id })}
        />
      </div>
      {settings.models.map((model) => (
        <ModelCard key={model.id} settings={settings} model={model} />
      ))}
    </>
  );
}

function ModelCard({ settings, model }: { settings: ModelSettings; model: ModelInfo }) {
  const choose = useChooseModel();
  const [typedWindow, setTypedWindow] = useState<number>();
  const provider = settings.providers.find(({ name }) => name === model.provider);

  function saveWindow() {
    if (typedWindow === undefined) return;
    choose.mutate({ model: model.id, window: typedWindow }, { onSettled: () => setTypedWindow(undefined) });
  }

  return (
    <section className={styles.card} aria-label={model.title}>
      <div className={styles.row}>
        <strong className="truncate" title={model.name}>
          {model.title}
        </strong>
        <span className={styles.aside}>{provider?.title}</span>
        {model.id === settings.active?.id && <Badge tone="accent">Default</Badge>}
        <span className="spacer" />
        {provider?.setup?.saved && (
          <IconButton
            icon={Trash2}
            label={`Take ${model.title} off the list`}
            onPress={() => choose.mutate({ forget: model.id })}
          />
        )}
      </div>
      <div className={styles.pair}>
        <WholeNumberField
          label="Context window, in tokens"
          placeholder={formatNumber(model.usual_window)}
          value={typedWindow ?? model.window}
          onChange={setTypedWindow}
          onBlur={saveWindow}
          onKeyDown={(event) => (event.key === "Enter" ? saveWindow() : event.continuePropagation())}
        />
        {model.efforts.length > 0 && (
          <Select
            label="Reasoning effort"
            options={effortOptions(model)}
            value={model.effort ?? usualEffort}
            onChange={(effort) => choose.mutate(effortPatch(model, effort))}
          />
        )}
      </div>
      <Trial model={model} />
    </section>
  );
}
