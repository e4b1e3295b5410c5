import { useQuery } from "@tanstack/react-query";
import { CircleCheck, CirclePause, CircleSlash, type LucideIcon, UserX } from "lucide-react";
import type { TriggerStatus, Undelivered } from "@/api/schema";
import { formatMoment } from "@/core/format";
import { ComboBox } from "@/ui/ComboBox";
import { TextField } from "@/ui/Field";
import { Badge, Notice, type Tone } from "@/ui/Status";
import { itemsQuery } from "../items/queries";
import { RunLink } from "../runs/links";
import styles from "./Triggers.module.css";
import { wallClock } from "./times";

function stateOf({ lost_access, paused, active, spec }: TriggerStatus): [string, Tone, LucideIcon] {
  if (lost_access) return ["Lost access", "danger", UserX];
  if (paused || (active && Date.parse(spec.paused_until ?? "") > Date.now()))
    return ["Paused", "warning", CirclePause];
  return active ? ["Active", "success", CircleCheck] : ["Off", "neutral", CircleSlash];
}

export function StateBadge({ status }: { status: TriggerStatus }) {
  const [word, tone, icon] = stateOf(status);
  return (
    <Badge tone={tone} icon={icon}>
      {word}
    </Badge>
  );
}

export function NextTimes({ times }: { times: string[] }) {
  return (
    <ol className={styles.times} aria-label="Next times">
      {times.map((time) => {
        const { shown, offset } = wallClock(time);
        return (
          <li key={time}>
            <time dateTime={time}>{shown}</time> <span className="muted">{offset}</span>
          </li>
        );
      })}
    </ol>
  );
}

export function UndeliveredNotice({ undelivered: { run, time, error } }: { undelivered: Undelivered }) {
  return (
    <Notice tone="danger">
      A notice was not delivered (run <RunLink id={run} />, {formatMoment(time)}): {error}
    </Notice>
  );
}

interface FieldProps {
  value: string | undefined;
  /** Gets nothing for an empty field. */
  onChange(value: string | undefined): void;
}

export function AddressField({ value = "", onChange }: FieldProps) {
  return (
    <TextField
      label="Post notices to"
      placeholder="https://… or $var:PATH"
      description="Keep an address that is a secret in a variable."
      value={value}
      onChange={(address) => onChange(address || undefined)}
    />
  );
}

/** Chooses a script or a workflow to run with a notice. */
export function HandlerField({ label, value = "", onChange }: FieldProps & { label: string }) {
  const search = value.replace(/^(script|flow)\//, "");
  const { data } = useQuery(itemsQuery({ kind: ["script", "workflow"], deployed: true, search, limit: 50 }));
  return (
    <ComboBox
      label={label}
      placeholder="script/PATH or flow/PATH"
      options={data?.items.map(({ kind, path }) => `${kind === "script" ? kind : "flow"}/${path}`) ?? []}
      value={value}
      onChange={(handler) => onChange(handler || undefined)}
    />
  );
}
