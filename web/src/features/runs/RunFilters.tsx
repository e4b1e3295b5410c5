import { useQuery } from "@tanstack/react-query";
import { ListFilter, X } from "lucide-react";
import { useState } from "react";
import { runsHref } from "@/core/route";
import { useSession } from "@/core/session";
import { phone, useMediaQuery } from "@/core/useMediaQuery";
import { Button } from "@/ui/Button";
import { ComboBox } from "@/ui/ComboBox";
import { TextField } from "@/ui/Field";
import { Select } from "@/ui/Select";
import { type Kind, kinds } from "../items/kinds";
import { itemQuery, itemsQuery } from "../items/queries";
import { causes, runName } from "./links";
import { runMarks } from "./marks";
import styles from "./RunPage.module.css";

/** By the names that the API has for them, and `period`. */
export type Filters = Record<string, string | undefined>;

const hour = 3_600_000;
export const periods = [
  { id: "hour", label: "Last hour", milliseconds: hour },
  { id: "day", label: "Last 24 hours", milliseconds: 24 * hour },
  { id: "week", label: "Last 7 days", milliseconds: 7 * 24 * hour },
  { id: "between", label: "Between…" },
];

const runnable: Kind[] = ["pipeline", "script", "workflow"];
const statuses = [
  "queued",
  "running",
  "waiting",
  "succeeded",
  "failed",
  "cancelled",
  "interrupted",
  "skipped",
  "missed",
] as const;

const choices = {
  kind: { label: "Kind", options: runnable.map((id) => ({ id, label: kinds[id].title })) },
  status: { label: "Status", options: statuses.map((id) => ({ id, label: runMarks[id].word })) },
  trigger: { label: "Trigger", options: Object.entries(causes).map(([id, label]) => ({ id, label })) },
  period: { label: "Time", options: periods },
};

interface Props {
  filters: Filters;
  /** To choose from. */
  users: string[];
  onChange(changed: Filters): void;
}

export function RunFilters({ filters, users, onChange }: Props) {
  const { user } = useSession();
  const search = useTyped(filters.search, (search) => onChange({ search }));
  const path = useTyped(filters.path, (path) => onChange({ path }));
  const author = useTyped(filters.user, (user) => onChange({ user }));
  const { data: items } = useQuery(itemsQuery({ kind: runnable, search: path.value, limit: 50 }));
  const choose = (name: string, id: string) =>
    onChange({ [name]: id === "any" ? undefined : id, ...(name === "period" && { since: "", until: "" }) });
  const bounded = filters.period === "between" || filters.since || filters.until;
  // On a phone they would fill the screen.
  const [unfolded, setUnfolded] = useState(false);
  const searchField = (
    <TextField label="Search" type="search" placeholder="Part of a path" maxLength={200} {...search} />
  );
  if (useMediaQuery(phone) && !unfolded && Object.keys(filters).every((name) => name === "search")) {
    return (
      <search className={styles.filters}>
        {searchField}
        <Button icon={ListFilter} onPress={() => setUnfolded(true)}>
          Filters
        </Button>
      </search>
    );
  }
  return (
    <search className={styles.filters}>
      {searchField}
      <ComboBox
        label="Item or folder"
        options={[...new Set(items?.items.map(({ path }) => path))]}
        {...path}
      />
      {Object.entries(choices).map(([name, { label, options }]) => (
        <Select
          key={name}
          label={label}
          options={[{ id: "any", label: "Any" }, ...options]}
          value={filters[name] ?? "any"}
          onChange={(id) => choose(name, id)}
        />
      ))}
      <ComboBox label="User" options={[...new Set([user, ...users])]} {...author} />
      {Object.keys(filters).length > 0 && (
        <div className={styles.narrowed}>
          {bounded && <Moment label="From" time={filters.since} onChange={(since) => onChange({ since })} />}
          {bounded && <Moment label="Until" time={filters.until} onChange={(until) => onChange({ until })} />}
          {filters.item && <ItemChip word="Of" id={filters.item} onRemove={() => onChange({ item: "" })} />}
          {filters.trigger_item && (
            <ItemChip
              word="Started by"
              id={filters.trigger_item}
              onRemove={() => onChange({ trigger_item: "" })}
            />
          )}
          {filters.parent && (
            <Button icon={X} onPress={() => onChange({ parent: "" })}>
              Started by run {runName(filters.parent)}
            </Button>
          )}
          <Button variant="quiet" onPress={() => location.replace(runsHref())}>
            Clear the filters
          </Button>
        </div>
      )}
    </search>
  );
}

/** A field over a value in the address, which changes a moment after each key and would move the caret. */
function useTyped(inAddress: string | undefined, write: (text: string) => void) {
  const [known, setKnown] = useState(inAddress);
  const [value, setValue] = useState(inAddress ?? "");
  if (known !== inAddress) {
    setKnown(inAddress);
    setValue(inAddress ?? "");
  }
  function onChange(text: string) {
    setValue(text);
    write(text);
  }
  return { value, onChange };
}

/** The address has UTC, so that it means the same to everyone; the field has the browser's zone. */
function Moment({
  label,
  time = "",
  onChange,
}: {
  label: string;
  time?: string;
  onChange(time: string): void;
}) {
  const moment = new Date(time);
  const local = new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000);
  return (
    <TextField
      label={label}
      type="datetime-local"
      defaultValue={local.toJSON()?.slice(0, 16)}
      onChange={(text) => onChange(new Date(text).toJSON() ?? "")}
    />
  );
}

function ItemChip({ word, id, onRemove }: { word: string; id: string; onRemove(): void }) {
  const { data: item, error } = useQuery(itemQuery(id));
  return (
    <Button icon={X} onPress={onRemove}>
      {word} {item?.path ?? (error ? "an item that is gone" : "…")}
    </Button>
  );
}
