import { Check, Download, Trash2 } from "lucide-react";
import { useState } from "react";
import type { DeviceModel, Installation } from "@/api/schema";
import { formatBytes } from "@/core/format";
import { Button, IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { ProgressBar } from "@/ui/ProgressBar";
import { Badge } from "@/ui/Status";
import { useRemoveDownload, useStopInstall } from "./device";
import styles from "./Settings.module.css";

interface Props {
  model: DeviceModel;
  isAdvised: boolean;
  isInUse: boolean;
  /** The installation under way, of this model or another. */
  running?: Installation;
  onUse: () => void;
}

export function DeviceModelCard({ model, isAdvised, isInUse, running, onUse }: Props) {
  const { name, title, note, bytes, fetched, installed } = model;
  const [removing, setRemoving] = useState(false);
  const remove = useRemoveDownload();
  const stop = useStopInstall();
  const isInstalling = running?.model === name;
  const isPartial = fetched > 0 && !installed;
  const action = installed ? "Use" : isPartial ? "Resume" : "Download and use";
  return (
    <section className={styles.card} aria-label={title}>
      <div className={styles.row}>
        <div className="spacer">
          <strong>{title}</strong>{" "}
          <span className={styles.aside}>
            {isPartial && !isInstalling && `${formatBytes(fetched)} of `}
            {formatBytes(bytes)}
            {installed && ", downloaded"}
          </span>
          <p className="muted">{note}</p>
        </div>
        {isInUse && installed && !isInstalling ? (
          <Badge tone="success" icon={Check}>
            In use
          </Badge>
        ) : (
          // One button starts and stops, so that it keeps the focus.
          <Button
            variant={isAdvised && !running ? "primary" : "secondary"}
            icon={installed || isInstalling ? undefined : Download}
            isDisabled={running && !isInstalling}
            onPress={isInstalling ? () => stop.mutate() : onUse}
          >
            {isInstalling ? "Stop" : action}
          </Button>
        )}
        {fetched > 0 && !isInstalling && (
          <IconButton icon={Trash2} label={`Delete ${title}`} onPress={() => setRemoving(true)} />
        )}
      </div>
      {isInstalling && <Progress installation={running} />}
      {removing && (
        <Confirm
          title={`Delete ${title}?`}
          action="Delete"
          onConfirm={() => remove.mutate(name)}
          onClose={() => setRemoving(false)}
        >
          This frees {formatBytes(fetched)}. You can download it again.
        </Confirm>
      )}
    </section>
  );
}

/** The installation of a model that has no card. */
export function Installing({ installation }: { installation: Installation }) {
  const stop = useStopInstall();
  return (
    <div className={styles.row}>
      <Progress installation={installation} />
      <Button onPress={() => stop.mutate()}>Stop</Button>
    </div>
  );
}

function Progress({ installation: { stage, done, total } }: { installation: Installation }) {
  return (
    <ProgressBar
      label={stage}
      value={done}
      max={total}
      detail={total ? `${formatBytes(done)} of ${formatBytes(total)}` : undefined}
    />
  );
}
