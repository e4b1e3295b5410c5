import { useMemo, useState } from "react";
import type { Props, Row } from "./declared";
import { format, isNumeric, titleOf } from "./format";
import { Button } from "./inputs";
import { WithRows } from "./query";

export function Table({ rows, ...props }: Props<"Table">) {
  return <WithRows rows={rows}>{(found) => <Rows {...props} rows={found} />}</WithRows>;
}

/** 2026 is not 2,026. */
const namesNoAmount = /(^|[_ ])(id|year|zip|code)$|[a-z]Id$|^(ID|Year)$/;

const collator = new Intl.Collator(undefined, { numeric: true });

/** Empty cells come last, whichever way the rest go. */
function compare(a: unknown, b: unknown, direction: number): number {
  if (a == null || b == null) return Number(a == null) - Number(b == null);
  return (
    direction *
    (isNumeric(a) && isNumeric(b) ? Number(a) - Number(b) : collator.compare(String(a), String(b)))
  );
}

function Rows({
  rows,
  columns,
  search,
  pageSize = 25,
  onRowClick,
}: Omit<Props<"Table">, "rows"> & { rows: Row[] }) {
  const [sort, setSort] = useState<{ key: string; direction: number }>();
  const [words, setWords] = useState("");
  const [asked, setPage] = useState(0);
  const sample = rows.slice(0, 100);
  const shown = (columns ?? [...new Set(sample.flatMap((row) => Object.keys(row ?? {})))]).map((column) => {
    const spec = typeof column === "string" ? { key: column } : column;
    const first = sample.find((row) => row[spec.key] != null)?.[spec.key];
    const numeric = !spec.render && (spec.format ? isNumeric(first) : typeof first === "number");
    return { ...spec, numeric: numeric || undefined };
  });
  const found = useMemo(() => {
    const sought = words.trim().toLowerCase();
    const kept = sought
      ? rows.filter((row) => Object.values(row).join("\n").toLowerCase().includes(sought))
      : rows;
    return sort ? kept.toSorted((a, b) => compare(a[sort.key], b[sort.key], sort.direction)) : kept;
  }, [rows, words, sort]);
  const pages = Math.ceil(found.length / pageSize);
  const page = Math.max(0, Math.min(asked, pages - 1));
  const start = page * pageSize;

  return (
    <div className="kit-table">
      {search && (
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          onChange={({ target }) => setWords(target.value)}
        />
      )}
      <div>
        <table>
          <thead>
            <tr>
              {shown.map(({ key, label, numeric }) => {
                const direction = sort?.key === key ? sort.direction : 0;
                return (
                  <th
                    key={key}
                    data-numeric={numeric}
                    aria-sort={direction ? (direction > 0 ? "ascending" : "descending") : undefined}
                  >
                    {label !== "" && (
                      <button
                        type="button"
                        onClick={() =>
                          setSort(direction < 0 ? undefined : { key, direction: direction ? -1 : 1 })
                        }
                      >
                        {label ?? titleOf(key)}
                      </button>
                    )}
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {found.slice(start, start + pageSize).map((row, index) => (
              <tr
                // biome-ignore lint/suspicious/noArrayIndexKey: rows have no identity of their own
                key={start + index}
                tabIndex={onRowClick && 0}
                onClick={({ target }) =>
                  (target as Element).closest("button, a, input, select") ?? onRowClick?.(row)
                }
                onKeyDown={({ key, target, currentTarget }) =>
                  key === "Enter" && target === currentTarget && onRowClick?.(row)
                }
              >
                {shown.map(({ key, format: as, render, numeric }) => (
                  <td key={key} data-numeric={numeric}>
                    {render
                      ? render(row)
                      : !as && namesNoAmount.test(key)
                        ? String(row[key] ?? "")
                        : format(row[key], as)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {found.length === 0 && <div className="kit-empty">No row matches</div>}
      {pages > 1 && (
        <footer className="kit-row">
          <span>
            {start + 1}–{Math.min(start + pageSize, found.length)} of {format(found.length, "integer")}
          </span>
          <Button disabled={page === 0} onClick={() => setPage(page - 1)}>
            Previous
          </Button>
          <Button disabled={page === pages - 1} onClick={() => setPage(page + 1)}>
            Next
          </Button>
        </footer>
      )}
    </div>
  );
}
