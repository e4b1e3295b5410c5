import { Plus } from "lucide-react";
import { memo } from "react";
import { shortcutLabel } from "@/core/actions/keys";
import { perform } from "@/core/actions/registry";
import { usePreferences } from "@/core/preferences";
import { Button, Tip } from "@/ui/Button";
import { Badge, toneIcons } from "@/ui/Status";
import { ActionButton } from "../commands/ActionButton";
import styles from "./Canvas.module.css";

interface Props {
  /** Is undefined on a canvas that can never be edited. */
  editable?: boolean;
  /** The steps lie where the user puts them. */
  tidies?: boolean;
}

export const Controls = memo(({ editable, tidies }: Props) => {
  const minimapOpen = usePreferences((preferences) => preferences.minimapOpen);
  return (
    <div className={styles.controls}>
      {editable !== undefined && (
        <Tip label="After the selected one, if any" shortcut={shortcutLabel("step.add")}>
          <Button icon={Plus} isDisabled={!editable} onPress={() => perform("step.add")}>
            Add step
          </Button>
        </Tip>
      )}
      <div className={styles.view}>
        <ActionButton id="canvas.zoomIn" />
        <ActionButton id="canvas.zoomOut" />
        <ActionButton id="canvas.fit" />
        {tidies && <ActionButton id="canvas.tidy" />}
        <ActionButton id="canvas.minimap" label="Minimap" pressed={minimapOpen} />
      </div>
    </div>
  );
});

export function Outdated() {
  return (
    <div className={styles.outdated} role="status">
      <Badge tone="warning" icon={toneIcons.warning}>
        Showing the last code that parsed
      </Badge>
    </div>
  );
}
