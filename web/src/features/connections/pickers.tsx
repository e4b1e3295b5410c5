import { useQuery } from "@tanstack/react-query";
import { TableProperties } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import type { FormControl } from "@/api/schema";
import { formatCount } from "@/core/format";
import { hasServer } from "@/core/host";
import { IconButton } from "@/ui/Button";
import { Chooser } from "@/ui/Chooser";
import { Dialog } from "@/ui/Dialog";
import { Loading } from "@/ui/Status";
import { ChooserButton, type PickerProps } from "../forms/pickers";
import styles from "./Connections.module.css";
import { tableArgument } from "./names";
import { connectionsQuery, schemaQuery } from "./queries";

const SchemaBrowser = lazy(async () => ({ default: (await import("./SchemaBrowser")).SchemaBrowser }));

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
  const [browsing, setBrowsing] = useState(false);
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
      <IconButton
        icon={TableProperties}
        label="Browse tables"
        isDisabled={!canList}
        onPress={() => setBrowsing(true)}
      />
      {browsing && (
        <Dialog title={`Tables of ${connection}`} size="large" onClose={() => setBrowsing(false)}>
          <Suspense fallback={<Loading>Listing the tables…</Loading>}>
            <SchemaBrowser
              path={connection}
              initial={shown.value}
              onChoose={(table) => {
                onChange(tableArgument(table, Boolean(schema)));
                setBrowsing(false);
              }}
            />
          </Suspense>
        </Dialog>
      )}
    </div>
  );
}
