import {
  Check,
  ChevronDown,
  CircleAlert,
  CircleStop,
  Download,
  FileArchive,
  FileSpreadsheet,
  FileText,
  History,
  Play,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "@/api/schema";
import { formatDuration } from "@/core/format";
import { Button } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { Badge, Spinner } from "@/ui/Status";
import { showHistory } from "../review/history";
import { type Format, useDownload } from "./runs";
import { useStaleness } from "./staleness";

const formats = {
  csv: { label: "CSV", icon: FileText },
  xlsx: { label: "Excel", icon: FileSpreadsheet },
  parquet: { label: "Parquet", icon: FileArchive },
} satisfies Record<Format, unknown>;

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const startOf = (run: Run) => moment.format(new Date(run.started));

export function RunStatus({ run: { status } }: { run: Run }) {
  switch (status) {
    case "succeeded":
      return (
        <Badge tone="success" icon={Check}>
          Succeeded
        </Badge>
      );
    case "failed":
      return (
        <Badge tone="danger" icon={CircleAlert}>
          Failed
        </Badge>
      );
    case "running":
      return (
        <Badge tone="accent" icon={Play}>
          Running
        </Badge>
      );
    default:
      return (
        <Badge tone="neutral" icon={CircleStop}>
          {status === "cancelled" ? "Cancelled" : "Interrupted"}
        </Badge>
      );
  }
}

export function VersionLink({ run: { version } }: { run: Run }) {
  return (
    <Button variant="quiet" onPress={() => showHistory(version)}>
      Version {version}
    </Button>
  );
}

interface Props {
  run: Run;
  name: string;
  outdated: boolean;
  /** It is not the last run. */
  earlier: boolean;
  children: ReactNode;
}

/** How and when a run ended, the version that it ran, and its download. */
export function RunSummary({ run, name, outdated, earlier, children }: Props) {
  const dataChanged = useStaleness(earlier ? undefined : run)?.dataChanged;
  if (run.status === "running") return children;
  return (
    <>
      {children}
      {outdated || dataChanged ? (
        <Badge tone="warning" icon={History}>
          {outdated ? "Edited since" : "Data changed since"}
        </Badge>
      ) : (
        <RunStatus run={run} />
      )}
      <span className="muted truncate spacer" role="status">
        {earlier && "An earlier run · "}
        {startOf(run)} · {formatDuration(run.seconds * 1000)}
      </span>
      <VersionLink run={run} />
      <DownloadMenu run={run} name={name} />
    </>
  );
}

export function DownloadMenu({ run, name }: Pick<Props, "run" | "name">) {
  const download = useDownload(run, name);
  return (
    run.result &&
    !run.result.expired && (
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
    )
  );
}
