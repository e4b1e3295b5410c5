import { useQuery } from "@tanstack/react-query";
import { Database, Eye, KeyRound, RefreshCw, Search, SearchX, Table2, Unplug } from "lucide-react";
import { useState } from "react";
import {
  Autocomplete,
  Input,
  ListBox,
  ListBoxItem,
  ListLayout,
  TextField,
  Virtualizer,
} from "react-aria-components";
import type { Table } from "@/api/schema";
import { formatCount } from "@/core/format";
import { Button, IconButton } from "@/ui/Button";
import { Empty, Loading } from "@/ui/Status";
import styles from "./Connections.module.css";
import { qualifiedName } from "./names";
import { schemaQuery, useRefreshSchema } from "./queries";
import { TestButton, TestVerdict, useConnectionTest } from "./TestConnection";

interface Props {
  /** That of a database's resource. */
  path: string;
  /** The table to show first. */
  initial?: string;
  onChoose?(table: Table): void;
}

/** A database's tables, searched by their own names and their columns', beside the columns of one. */
export function SchemaBrowser({ path, initial, onChoose }: Props) {
  const { data, error } = useQuery(schemaQuery(path));
  const refresh = useRefreshSchema(path);
  const test = useConnectionTest(() => ({ path }));
  const [search, setSearch] = useState("");
  const [selected, setSelected] = useState(initial);

  const again = (
    <Button icon={RefreshCw} isPending={refresh.isPending} onPress={() => refresh.mutate()}>
      Look again
    </Button>
  );
  if (error) {
    return (
      <div className={styles.failed}>
        <Empty
          icon={Unplug}
          tone="danger"
          title="The tables could not be listed"
          actions={
            <>
              {again}
              <TestButton test={test} />
            </>
          }
        >
          {error.message}
        </Empty>
        <TestVerdict test={test} />
      </div>
    );
  }
  if (!data) return <Loading>Listing the tables…</Loading>;
  if (data.tables.length === 0) {
    return (
      <Empty icon={Database} title="No tables" actions={again}>
        The database is empty, or this login may see none of it.
      </Empty>
    );
  }

  const wanted = search.trim().toLowerCase();
  const matches = (name: string) => name.toLowerCase().includes(wanted);
  const all = data.tables.map((table) => ({ ...table, id: qualifiedName(table) }));
  const found = [
    ...all.filter(({ id }) => matches(id)),
    ...all.filter(({ id, columns }) => !matches(id) && columns.some(({ name }) => matches(name))),
  ];
  const current = found.find(({ id, name }) => id === selected || name === selected) ?? found[0];
  return (
    <div className={styles.browser}>
      <div className={styles.tables}>
        <Autocomplete inputValue={search} onInputChange={setSearch} disableVirtualFocus>
          <div className={styles.search}>
            <Search />
            <TextField aria-label="Search tables and columns" type="search" autoFocus>
              <Input placeholder="Table or column" spellCheck={false} />
            </TextField>
            <IconButton
              icon={RefreshCw}
              label="Refresh"
              isPending={refresh.isPending}
              onPress={() => refresh.mutate()}
            />
          </div>
          <Virtualizer layout={ListLayout} layoutOptions={{ rowHeight: 28, padding: 4 }}>
            <ListBox
              aria-label="Tables"
              className={styles.list}
              items={found}
              selectionMode="single"
              selectionBehavior="replace"
              disallowEmptySelection
              escapeKeyBehavior="none"
              selectedKeys={current ? [current.id] : []}
              onSelectionChange={(keys) => setSelected(String([...keys][0]))}
            >
              {({ schema, name, view }) => (
                <ListBoxItem className={styles.table} textValue={name}>
                  {view ? <Eye aria-label="View" /> : <Table2 />}
                  <span className="truncate">{name}</span>
                  <span className={styles.schema}>{schema}</span>
                </ListBoxItem>
              )}
            </ListBox>
          </Virtualizer>
        </Autocomplete>
      </div>
      {current ? (
        <Columns table={current} isMatch={(name) => wanted !== "" && matches(name)} onChoose={onChoose} />
      ) : (
        <Empty icon={SearchX} title="No table or column matches" />
      )}
    </div>
  );
}

interface ColumnsProps extends Pick<Props, "onChoose"> {
  table: Table;
  isMatch(name: string): boolean;
}

function Columns({ table, isMatch, onChoose }: ColumnsProps) {
  const name = qualifiedName(table);
  return (
    <div className={styles.details}>
      <div className={styles.heading}>
        <strong className="truncate">{name}</strong>
        <span className="muted">
          {table.view && "View, "}
          {formatCount(table.columns.length, "column")}
        </span>
        {onChoose && (
          <Button variant="primary" onPress={() => onChoose(table)}>
            Use this table
          </Button>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must do so by keyboard too */}
      <section className={styles.columns} aria-label={`Columns of ${name}`} tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th>Column</th>
              <th>Type</th>
              <th>Nulls</th>
            </tr>
          </thead>
          <tbody>
            {table.columns.map(({ name, type, nullable, key }) => (
              <tr key={name} data-match={isMatch(name) || undefined}>
                <td>
                  {name} {key && <KeyRound role="img" aria-label="Primary key" />}
                </td>
                <td className={styles.type}>{type}</td>
                <td className="muted">{nullable ? "Allowed" : "Never"}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </section>
    </div>
  );
}
