import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ModelUpdate, ModelSettings as Settings } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Dialog, DialogActions, DialogForm } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { Select, TextField } from "@/ui/Field";
import { Loading, Notice, Spinner } from "@/ui/Status";
import { hideModelSettings, modelQuery, useSaveModel, useSettingsOpen, useTestModel } from "./queries";

export function ModelSettings() {
  const open = useSettingsOpen();
  const { data: settings, error } = useQuery(modelQuery);
  if (!open) return null;
  return (
    <Dialog title="Model settings" onClose={hideModelSettings}>
      {settings && <ModelForm settings={settings} />}
      {!settings && (error ? <Notice tone="danger">{error.message}</Notice> : <Loading>Loading…</Loading>)}
    </Dialog>
  );
}

function ModelForm({ settings }: { settings: Settings }) {
  const { providers, model, base_url, silence_seconds } = settings;
  const [update, setUpdate] = useState<ModelUpdate>({
    provider: settings.provider || (providers[0]?.name ?? ""),
    model,
    base_url,
    silence_seconds,
  });
  const save = useSaveModel();
  const test = useTestModel();
  const provider = providers.find(({ name }) => name === update.provider);
  const keepsKey =
    settings.has_key && update.provider === settings.provider && (update.base_url ?? "") === (base_url ?? "");
  const error = save.error ?? test.error;

  function change(fields: Partial<ModelUpdate>) {
    setUpdate({ ...update, ...fields });
    save.reset();
    test.reset();
  }

  return (
    <DialogForm onSubmit={() => save.mutate(update)}>
      <p className="muted">
        The copilot works with any server that speaks the OpenAI API. It sends file names, columns and code,
        never your rows.
      </p>
      <Select
        label="Provider"
        options={providers.map(({ name, title }) => ({ id: name, label: title }))}
        value={update.provider}
        onChange={(name) => change({ provider: name, base_url: undefined, key: undefined })}
      />
      <TextField
        label="Address"
        isRequired={!provider?.base_url}
        placeholder={provider?.base_url ?? "http://localhost:8080/v1"}
        value={update.base_url ?? ""}
        onChange={(address) => change({ base_url: address })}
      />
      <TextField
        label="Model"
        isRequired
        placeholder="Its name, as the provider spells it"
        value={update.model}
        onChange={(name) => change({ model: name })}
      />
      <TextField
        label="API key"
        type="password"
        autoComplete="new-password"
        placeholder={
          keepsKey ? "A key is set; leave empty to keep it" : provider?.needs_key ? "" : "Optional"
        }
        description="Stored encrypted on the server, and never shown again."
        value={update.key ?? ""}
        onChange={(key) => change({ key: key || undefined })}
      />
      <Disclosure title="Advanced">
        <TextField
          label="Seconds to wait for a silent model"
          inputMode="numeric"
          description="A reply may take any time, as long as it keeps coming."
          value={String(update.silence_seconds || "")}
          onChange={(seconds) => change({ silence_seconds: Number(seconds.replace(/\D/g, "")) })}
        />
      </Disclosure>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {!error && test.data && (
        <Notice tone={test.data.status === "ok" ? "success" : "danger"}>{test.data.message}</Notice>
      )}
      <DialogActions>
        <Button isPending={test.isPending} onPress={() => test.mutate(update)}>
          {test.isPending && <Spinner />} Test connection
        </Button>
        <span className="spacer" />
        {settings.saved && (
          <Button variant="quiet" onPress={() => save.mutate(undefined)}>
            Forget model and key
          </Button>
        )}
        <Button type="submit" variant="primary" isPending={save.isPending}>
          Save
        </Button>
      </DialogActions>
    </DialogForm>
  );
}
