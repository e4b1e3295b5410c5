import { TableProperties } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import type { Table } from "@/api/schema";
import { IconButton } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Loading } from "@/ui/Status";
import { databases } from "./names";

const SchemaBrowser = lazy(async () => ({ default: (await import("./SchemaBrowser")).SchemaBrowser }));

export const isDatabase = (resourceType: string) => databases.includes(resourceType);

interface Props {
  /** That of a database's resource. Without one the button is disabled. */
  path?: string;
  initial?: string;
  onChoose?(table: Table): void;
}

/** A button that opens the schema browser. */
export function BrowseTables({ path, initial, onChoose }: Props) {
  const [isOpen, setOpen] = useState(false);
  function choose(table: Table) {
    onChoose?.(table);
    setOpen(false);
  }
  return (
    <>
      <IconButton
        icon={TableProperties}
        label="Browse tables"
        isDisabled={!path}
        onPress={() => setOpen(true)}
      />
      {isOpen && path && (
        <Dialog title={`Tables of ${path}`} size="large" onClose={() => setOpen(false)}>
          <Suspense fallback={<Loading>Listing the tables…</Loading>}>
            <SchemaBrowser path={path} initial={initial} onChoose={onChoose && choose} />
          </Suspense>
        </Dialog>
      )}
    </>
  );
}
