import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Spec } from "@/api/schema";
import { useSettled } from "@/core/useSettled";
import { Checkbox } from "@/ui/Checkbox";
import { ComboBox } from "@/ui/ComboBox";
import { Disclosure } from "@/ui/Disclosure";
import { TextField } from "@/ui/Field";
import { Select } from "@/ui/Select";
import { Notice } from "@/ui/Status";
import { type Closable, FormDialog } from "../admin/dialogs";
import { SentenceField } from "../assists/SentenceField";
import { type Kind, kinds } from "../items/kinds";
import { itemsQuery } from "../items/queries";
import { inputsQuery } from "../runs/queries";
import { toJson } from "../values/json";
import { propertiesOf, valuesFor } from "../values/schema";
import { Properties } from "../values/ValueField";
import { type FieldsProps, NoticeOptions, RunOptions } from "./Options";
import { NextTimes } from "./parts";
import { nextTimesQuery, type TriggerKind, useTarget } from "./queries";
import styles from "./Triggers.module.css";
import { presetOf, presets } from "./times";

interface Props extends Closable {
  kind: TriggerKind;
  /** Left out for a new one. */
  path?: string;
  saved: Spec;
  save(spec: Spec, path: string): Promise<void>;
}

const targetKinds = (["script", "workflow", "pipeline"] as const).map((id) => ({
  id,
  label: kinds[id].title,
}));

export function TriggerDialog({ kind, path, saved, save, onClose }: Props) {
  const [spec, setSpec] = useState(saved);
  const [typedPath, setTypedPath] = useState<string>();
  const change = (changed: Partial<Spec>) => setSpec((spec) => ({ ...spec, ...changed }));
  const target = useTarget(spec);
  const inputs = useQuery(inputsQuery(target ?? { id: "" }));
  const { data: choices } = useQuery(
    itemsQuery({
      kind: [spec.kind as Kind],
      deployed: true,
      search: target ? "" : spec.script_path,
      limit: 50,
    }),
  );
  // A webhook's sender may give what its own inputs leave out.
  const schema = kind === "schedule" ? inputs.data?.schema : { ...inputs.data?.schema, required: [] };
  const ownPath = typedPath ?? spec.script_path;

  function submit() {
    // Defaults are not written down, so that they follow the item.
    const needed = propertiesOf(schema).filter(({ schema }) => schema.default === undefined);
    const implied = Object.entries(valuesFor(schema, spec.args ?? {})).filter(([name]) =>
      needed.some((property) => property.name === name),
    );
    const args = { ...spec.args, ...Object.fromEntries(implied) };
    return save({ ...spec, args: toJson(args) === "{}" ? undefined : args }, ownPath);
  }

  return (
    <FormDialog
      title={path ?? `New ${kinds[kind].title.toLowerCase()}`}
      size="large"
      action="Save and deploy"
      submit={submit}
      aside={<span className={styles.aside}>It will run with your rights.</span>}
      onClose={onClose}
    >
      <div className={styles.columns}>
        <div className={styles.fields}>
          <div className={styles.target}>
            <Select
              label="Kind"
              options={targetKinds}
              value={spec.kind ?? "script"}
              onChange={(kind) => change({ kind, is_flow: undefined, script_path: "", args: undefined })}
            />
            <ComboBox
              label="Item to run"
              placeholder="Its path"
              isRequired
              options={choices?.items.map(({ path }) => path) ?? []}
              value={spec.script_path}
              onChange={(script_path) =>
                change({ script_path, args: script_path === saved.script_path ? saved.args : undefined })
              }
            />
          </div>
          {inputs.error && <Notice tone="danger">{inputs.error.message}</Notice>}
          {!target && <p className={styles.hint}>Choose a deployed {spec.kind} to see its inputs.</p>}
          {kind === "trigger" && propertiesOf(schema).length > 0 && (
            <p className={styles.hint}>Inputs that you fill in win over the sender’s.</p>
          )}
          <Properties
            key={target?.id}
            schema={schema}
            values={spec.args ?? {}}
            onChange={(args) => change({ args })}
          />
        </div>
        <div className={styles.fields}>
          {kind === "schedule" ? (
            <Timing spec={spec} change={change} />
          ) : (
            <Select
              label="Answer with"
              options={[
                { id: "id", label: "The run’s id, at once" },
                { id: "result", label: "The result, when the run ends" },
              ]}
              value={spec.sync ? "result" : "id"}
              onChange={(id) => change({ sync: id === "result" || undefined })}
            />
          )}
        </div>
        {path === undefined && <TextField label="Path" isRequired value={ownPath} onChange={setTypedPath} />}
        <TextField
          label="Summary"
          value={spec.summary ?? ""}
          onChange={(summary) => change({ summary: summary || undefined })}
        />
      </div>
      <div className={styles.fields}>
        {kind === "schedule" && (
          <Disclosure title="Overlaps, outages and retries">
            <RunOptions spec={spec} change={change} />
          </Disclosure>
        )}
        <Disclosure title="Notices">
          <NoticeOptions spec={spec} change={change} />
        </Disclosure>
      </div>
      {saved.enabled === false && (
        <Checkbox isSelected={spec.enabled} onChange={(enabled) => change({ enabled })}>
          Switch it on
        </Checkbox>
      )}
    </FormDialog>
  );
}

function Timing({ spec: { schedule = "", timezone }, change }: FieldsProps) {
  const query = { schedule: useSettled(schedule, 250), timezone: useSettled(timezone, 250) };
  const { data, error } = useQuery(nextTimesQuery(query));
  const preset = presetOf(schedule);

  async function write(request: string, signal: AbortSignal) {
    const idea = await unwrap(api.POST("/api/assists/cron", { body: { request, timezone }, signal }));
    change({ schedule: idea.schedule, timezone: idea.timezone });
  }

  return (
    <>
      <SentenceField
        label="Say when it runs"
        placeholder="Say when, as in “weekdays at 8:30 in Paris”"
        assist="cron"
        onAsk={write}
        note="A model writes the expression. Check its next times below."
      />
      <Select
        label="Repeat"
        options={preset ? presets : [{ id: "custom", label: "Custom" }, ...presets]}
        value={preset?.id ?? "custom"}
        onChange={(id) => presetOf(id) && change({ schedule: id })}
      />
      <div className={styles.pair}>
        <TextField
          label="Cron expression"
          isRequired
          value={schedule}
          onChange={(schedule) => change({ schedule })}
        />
        <ComboBox
          label="Time zone"
          placeholder="UTC"
          options={[...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])]}
          value={timezone ?? ""}
          onChange={(zone) => change({ timezone: zone || undefined })}
        />
      </div>
      <p className={styles.hint}>Second (optional), minute, hour, day, month, weekday.</p>
      <div className={styles.preview} aria-live="polite">
        {error ? (
          <span data-tone="danger">{error.message}</span>
        ) : (
          schedule && data && <NextTimes times={data.times} />
        )}
      </div>
    </>
  );
}
