import { type ReactNode, useMemo, useState } from "react";
import { formatCount } from "@/core/format";
import { CopyButton } from "@/ui/CopyButton";
import { Segmented } from "@/ui/Segmented";
import { Grid } from "../grid/Grid";
import { membersOf, toJson } from "./json";
import { tableOf } from "./table";
import styles from "./Values.module.css";
import { ValueTree } from "./ValueTree";

const mostRows = 10_000;
const longestText = 500_000;

interface Props {
  label: string;
  /** As `parseJson` gives it. */
  value: unknown;
  /** Goes first in the bar. */
  children?: ReactNode;
}

/** Any JSON value, filling its place: rows as a table, the rest as a tree, and either as text. */
export function ValueView({ label, value, children }: Props) {
  const table = useMemo(() => tableOf(Array.isArray(value) ? value.slice(0, mostRows) : value), [value]);
  const text = useMemo(() => (typeof value === "string" ? value : toJson(value ?? null, 2)), [value]);
  const [chosen, choose] = useState("table");
  const nests = membersOf(value).length > 0;
  const views: Record<string, string> = {
    ...(table && { table: "Table" }),
    ...(nests && { tree: "Tree" }),
    text: "JSON",
  };
  const view = chosen in views ? chosen : nests ? "tree" : "text";
  const count = Array.isArray(value) ? formatCount(value.length, table ? "row" : "item") : "";
  const cut =
    view === "table" ? (value as unknown[]).length > mostRows : view === "text" && text.length > longestText;
  return (
    <div className={styles.view}>
      <div className={styles.bar}>
        {children}
        <span className="muted spacer truncate">
          {count} {cut && "Only the start is shown; copy it to get all."}
        </span>
        {nests && <Segmented label="Show as" options={views} value={view} onChange={choose} />}
        <CopyButton label={`Copy: ${label}`} text={text} />
      </div>
      {view === "table" && table && <Grid label={label} {...table} offset={0} total={table.rows.length} />}
      {view !== "table" && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        <section className={styles.content} aria-label={label} tabIndex={0}>
          {view === "tree" ? <ValueTree value={value} /> : <pre>{text.slice(0, longestText) || '""'}</pre>}
        </section>
      )}
    </div>
  );
}
