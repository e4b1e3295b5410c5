import { useQuery } from "@tanstack/react-query";
import type { FormControl } from "@/api/schema";
import { formatCount } from "@/core/format";
import { hasServer } from "@/core/host";
import { Chooser } from "@/ui/Chooser";
import { ChooserButton, type PickerProps } from "../forms/pickers";
import { BrowseTables } from "./BrowseTables";
import styles from "./Connections.module.css";
import { tableArgument } from "./names";
import { connectionsQuery, schemaQuery } from "./queries";

type Props = PickerProps & { control: FormControl };

/** One of the resources that the step can use, or any path. */
export function ConnectionPicker({ control, onChange, ...shown }: Props) {
  const { data: connections = [] } = useQuery({
    ...connectionsQuery(control.resource_types ?? []),
    enabled: hasServer,
  });
  return (
    <Chooser
      label={shown.label}
      allowsOther
      empty="No such connection yet. Add a resource, or type its path."
      choices={() => connections.map(({ path, type }) => ({ id: path, label: path, detail: type }))}
      selected={shown.value ? [shown.value] : []}
      onChoose={([path = ""]) => onChange(path)}
    >
      <ChooserButton {...shown} placeholder="Choose a connection" />
    </Chooser>
  );
}

/** One of the connection's tables, or any name, with the schema browser a click away. */
export function TablePicker({ control: { connection = "", schema }, onChange, ...shown }: Props) {
  const canList = hasServer && connection !== "";
  const { data, error, isLoading } = useQuery({ ...schemaQuery(connection), enabled: canList });
  const tables = (data?.tables ?? []).filter((table) => !schema || table.schema === schema);
  const whyNone = isLoading ? "Listing the tables…" : (error?.message ?? "Type a table’s name.");
  return (
    <div className={styles.picker}>
      <Chooser
        label={shown.label}
        allowsOther
        empty={connection ? whyNone : "Choose a connection first, or type a name."}
        choices={() =>
          tables.map((table) => {
            const id = tableArgument(table, Boolean(schema));
            return { id, label: id, detail: formatCount(table.columns.length, "column") };
          })
        }
        selected={shown.value ? [shown.value] : []}
        onChoose={([name = ""]) => onChange(name)}
      >
        <ChooserButton {...shown} placeholder="Choose a table" />
      </Chooser>
      <BrowseTables
        path={canList ? connection : undefined}
        initial={shown.value}
        onChoose={(table) => onChange(tableArgument(table, Boolean(schema)))}
      />
    </div>
  );
}
