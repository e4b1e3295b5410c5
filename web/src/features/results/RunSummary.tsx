import { Check, ChevronDown, Download, FileArchive, FileSpreadsheet, FileText, History } from "lucide-react";
import type { Run } from "@/api/schema";
import { formatDuration } from "@/core/format";
import { Button } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { Badge, Spinner } from "@/ui/Status";
import { type Format, useDownload } from "./runs";

const formats = {
  csv: { label: "CSV", icon: FileText },
  xlsx: { label: "Excel", icon: FileSpreadsheet },
  parquet: { label: "Parquet", icon: FileArchive },
} satisfies Record<Format, unknown>;

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** How and when a run ended, and its download. */
export function RunSummary({ run, name, outdated }: { run: Run; name: string; outdated: boolean }) {
  const download = useDownload(run, name);
  if (run.status === "running") return null;
  return (
    <>
      {outdated && (
        <Badge tone="warning" icon={History}>
          Edited since
        </Badge>
      )}
      {!outdated && run.status === "succeeded" && (
        <Badge tone="success" icon={Check}>
          Succeeded
        </Badge>
      )}
      <span className="muted truncate spacer" role="status">
        {moment.format(new Date(run.started))} · {formatDuration(run.seconds * 1000)}
      </span>
      {run.result && !run.result.expired && (
        <Menu
          trigger={
            <Button isPending={download.isPending}>
              {download.isPending ? <Spinner /> : <Download />} Download <ChevronDown />
            </Button>
          }
          onAction={(format) => download.mutate(format as Format)}
        >
          {Object.entries(formats).map(([id, { label, icon }]) => (
            <MenuItem key={id} id={id} icon={icon}>
              {label}
            </MenuItem>
          ))}
        </Menu>
      )}
    </>
  );
}
