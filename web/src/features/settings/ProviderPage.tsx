import { RefreshCw } from "lucide-react";
import { useState } from "react";
import type { ModelSettings, ModelUpdate, ProviderOption } from "@/api/schema";
import { formatCount } from "@/core/format";
import { Button } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { ComboBox } from "@/ui/ComboBox";
import { Confirm, DialogActions, DialogForm } from "@/ui/Dialog";
import { Notice, Spinner } from "@/ui/Status";
import { AccessFields, AdvancedFields } from "./ProviderFields";
import { useForgetProvider, useListModels, useSaveModel, useTestConnection } from "./queries";
import styles from "./Settings.module.css";

interface Props {
  settings: ModelSettings;
  provider: ProviderOption;
  onSaved: () => void;
}

function initialUpdate(
  { active, models }: ModelSettings,
  { name, setup, suggested }: ProviderOption,
): ModelUpdate {
  const added = [active, ...models].find((model) => model?.provider === name);
  return {
    ...setup?.settings,
    provider: name,
    model: added?.name ?? suggested[0] ?? "",
    headers: setup?.headers.map((header) => ({ name: header })) ?? [],
    keep_default: added !== undefined && added !== active,
  };
}

export function ProviderPage({ settings, provider, onSaved }: Props) {
  const [update, setUpdate] = useState(() => initialUpdate(settings, provider));
  const [forgetting, setForgetting] = useState(false);
  const save = useSaveModel();
  const test = useTestConnection();
  const list = useListModels();
  const forget = useForgetProvider();
  const error = save.error ?? test.error ?? list.error;
  const fields = { provider, update, change };

  function change(changed: Partial<ModelUpdate>) {
    setUpdate((present) => ({ ...present, ...changed }));
    save.reset();
    test.reset();
    if (list.error) list.reset();
  }

  return (
    // Saving may draw this page anew, after which a callback given to mutate would not be called.
    <DialogForm onSubmit={() => save.mutateAsync(update).then(onSaved, () => {})}>
      <header>
        <h3>{provider.title}</h3>
        <p className="muted">It is sent file names, columns and code, never your rows.</p>
      </header>
      <AccessFields {...fields} />
      <div className={styles.beside}>
        <ComboBox
          label="Model"
          isRequired
          placeholder={
            provider.features.includes("lists")
              ? "Choose one, or type any name"
              : "Its id, or your deployment’s name"
          }
          options={list.data?.names ?? provider.suggested}
          value={update.model}
          onChange={(model) => change({ model })}
        />
        {provider.features.includes("lists") && !update.vertex && (
          <Button
            icon={list.isPending ? undefined : RefreshCw}
            isPending={list.isPending}
            onPress={() => list.mutate(update)}
          >
            {list.isPending && <Spinner />}
            {list.data ? formatCount(list.data.names.length, "model") : "Fetch the list"}
          </Button>
        )}
      </div>
      {provider.features.includes("search") && (
        <Checkbox isSelected={!update.no_search} onChange={(search) => change({ no_search: !search })}>
          Let the model search the web
        </Checkbox>
      )}
      {settings.configured && (
        <Checkbox isSelected={!update.keep_default} onChange={(use) => change({ keep_default: !use })}>
          Make it the default model
        </Checkbox>
      )}
      <AdvancedFields {...fields} />
      <footer className={styles.footer}>
        {error && <Notice tone="danger">{error.message}</Notice>}
        {!error && test.data && (
          <Notice tone={test.data.status === "ok" ? "success" : "danger"}>{test.data.message}</Notice>
        )}
        <DialogActions>
          <Button isPending={test.isPending} onPress={() => test.mutate(update)}>
            {test.isPending && <Spinner />} Test connection
          </Button>
          <span className="spacer" />
          {provider.setup?.saved && (
            <Button variant="quiet" onPress={() => setForgetting(true)}>
              Forget
            </Button>
          )}
          <Button type="submit" variant="primary" isPending={save.isPending}>
            Save
          </Button>
        </DialogActions>
      </footer>
      {forgetting && (
        <Confirm
          title={`Forget ${provider.title}?`}
          action="Forget"
          onConfirm={() => forget.mutate(provider.name)}
          onClose={() => setForgetting(false)}
        >
          Its saved key, settings and models are removed from this server.
        </Confirm>
      )}
    </DialogForm>
  );
}
