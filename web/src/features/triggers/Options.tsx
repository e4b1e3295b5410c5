import type { Spec } from "@/api/schema";
import { Checkbox } from "@/ui/Checkbox";
import { TextField } from "@/ui/Field";
import { ValueField } from "../values/ValueField";
import { AddressField, HandlerField } from "./parts";
import styles from "./Triggers.module.css";

export interface FieldsProps {
  spec: Spec;
  change(changed: Partial<Spec>): void;
}

interface Retry {
  constant?: { attempts?: number; seconds?: number };
}

interface CountProps {
  label: string;
  /** What an empty field stands for, and the least that can be typed. */
  usual: number;
  value: number | undefined;
  onChange(value: number | undefined): void;
}

function Count({ usual, onChange, ...props }: CountProps) {
  const schema = { type: "integer", minimum: usual, default: usual };
  return (
    <ValueField {...props} schema={schema} onChange={(value) => onChange(value as number | undefined)} />
  );
}

export function RunOptions({ spec, change }: FieldsProps) {
  const retry = spec.retry as Retry | undefined;
  const setRetry = (changed: Retry["constant"]) =>
    change({ retry: { ...retry, constant: { ...retry?.constant, ...changed } } });
  return (
    <div className={styles.columns}>
      <Checkbox
        isSelected={Boolean(spec.overlap) || (spec.kind === "workflow" && spec.no_flow_overlap === false)}
        onChange={(overlap) => change({ overlap: overlap || undefined, no_flow_overlap: undefined })}
      >
        Start while the run before goes on
      </Checkbox>
      <Checkbox
        isSelected={spec.catch_up !== "none"}
        onChange={(late) => change({ catch_up: late ? undefined : "none" })}
      >
        After an outage, run the latest slot late
      </Checkbox>
      <Count
        label="Retries"
        usual={0}
        value={retry?.constant?.attempts}
        onChange={(attempts) => setRetry({ attempts })}
      />
      <Count
        label="Seconds between tries"
        usual={0}
        value={retry?.constant?.seconds}
        onChange={(seconds) => setRetry({ seconds })}
      />
      <TextField
        label="Paused until"
        placeholder="2027-01-31T09:00:00Z"
        value={spec.paused_until ?? ""}
        onChange={(time) => change({ paused_until: time || undefined })}
      />
    </div>
  );
}

const handlers = {
  on_failure: "On failure, run",
  on_recovery: "On recovery, run",
  on_success: "On success, run",
};

export function NoticeOptions({ spec, change }: FieldsProps) {
  return (
    <div className={styles.columns}>
      <AddressField value={spec.notify_url} onChange={(notify_url) => change({ notify_url })} />
      <Count
        label="Failures in a row before a notice"
        usual={1}
        value={spec.on_failure_times}
        onChange={(on_failure_times) => change({ on_failure_times })}
      />
      {(Object.keys(handlers) as (keyof typeof handlers)[]).map((name) => (
        <HandlerField
          key={name}
          label={handlers[name]}
          value={spec[name]}
          onChange={(path) => change({ [name]: path })}
        />
      ))}
      <div className={styles.flag}>
        <Checkbox
          isSelected={!spec.ws_error_handler_muted}
          onChange={(told) => change({ ws_error_handler_muted: !told || undefined })}
        >
          Else tell the workspace’s recipients
        </Checkbox>
      </div>
    </div>
  );
}
