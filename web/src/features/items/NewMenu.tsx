import type { ReactNode } from "react";
import { href } from "@/core/route";
import { useMay } from "@/core/session";
import { Menu, MenuItem } from "@/ui/Menu";
import { hasEditor, type Kind, kinds } from "./kinds";
import { useCreateItem } from "./queries";

/** Starts an item of any kind. A pipeline needs no questions; the others' pages ask their own. */
export function NewMenu({ trigger, folder }: { trigger: ReactNode; folder?: string }) {
  const create = useCreateItem();
  function start(kind: Kind) {
    if (kind === "pipeline") create.mutate({ kind, path: folder && `${folder}/` });
    else location.hash = href(kinds[kind].page, "new");
  }
  return (
    useMay("edit") && (
      <Menu trigger={trigger} onAction={(kind) => start(kind as Kind)}>
        {(Object.keys(kinds) as Kind[]).filter(hasEditor).map((kind) => (
          <MenuItem key={kind} id={kind} icon={kinds[kind].icon}>
            {kinds[kind].title}
          </MenuItem>
        ))}
      </Menu>
    )
  );
}
