import { Download, Ellipsis, FileCode, History, Pencil, Rocket, Trash2, Undo2 } from "lucide-react";
import type { Summary } from "@/api/schema";
import { useMay } from "@/core/session";
import { IconButton } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { useDownloadPipeline } from "../lite/download";
import { type Entry, runEntries } from "./runEntries";
import { useItemDialog } from "./useItemDialog";

/** What can be done to an item in a list. */
export function ItemMenu({ item }: { item: Summary }) {
  const [dialog, ask] = useItemDialog(item);
  const mayEdit = useMay("edit");
  const download = useDownloadPipeline(item.id);
  const entries: (Entry & { tone?: "danger" })[] = [
    { title: "Deploy", icon: Rocket, act: () => ask("deploy"), offered: item.draft },
    { title: "Deployed versions", icon: History, act: () => ask("releases"), offered: item.release },
    ...runEntries(item, mayEdit),
    { title: "Rename", icon: Pencil, act: () => ask("rename"), offered: mayEdit },
    { title: "Download", icon: Download, act: () => download.mutate(), offered: item.kind === "pipeline" },
    {
      title: "Export as code",
      icon: FileCode,
      act: () => ask("export"),
      offered: mayEdit && item.kind === "pipeline",
    },
    { title: "Discard draft", icon: Undo2, act: () => ask("discard"), offered: item.draft && item.release },
    { title: "Delete", icon: Trash2, act: () => ask("delete"), offered: mayEdit, tone: "danger" },
  ];
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${item.path}`} />}>
        {entries.map(
          ({ title, icon, act, offered, tone }) =>
            Boolean(offered) && (
              <MenuItem key={title} icon={icon} tone={tone} onAction={act}>
                {title}
              </MenuItem>
            ),
        )}
      </Menu>
      {dialog}
    </>
  );
}
