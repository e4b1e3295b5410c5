import type { Column } from "@/api/schema";
import { typeLabel } from "@/core/columns";
import { formatNumber } from "@/core/format";
import styles from "./Diff.module.css";

const mostListed = 24;

/** Columns gained and lost. It draws nothing if there are none. */
export function ColumnChanges({ gained = [], lost = [] }: { gained?: Column[]; lost?: Column[] }) {
  return (
    <>
      <Columns label="Columns gained" sign="+" tone="success" columns={gained} />
      <Columns label="Columns lost" sign="−" tone="danger" columns={lost} />
    </>
  );
}

function Columns({
  label,
  sign,
  tone,
  columns,
}: {
  label: string;
  sign: string;
  tone: string;
  columns: Column[];
}) {
  if (columns.length === 0) return null;
  return (
    <ul className={styles.columns} aria-label={label} data-label={label} data-tone={tone}>
      {columns.slice(0, mostListed).map(({ name, type }) => (
        <li key={name} title={`${name}: ${typeLabel(type)}`}>
          <span aria-hidden>{sign}</span>
          <span className="truncate">{name}</span> <small className="truncate">{typeLabel(type)}</small>
        </li>
      ))}
      {columns.length > mostListed && <li>and {formatNumber(columns.length - mostListed)} more</li>}
    </ul>
  );
}
