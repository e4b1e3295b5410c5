import type { ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { phone, useMediaQuery } from "@/core/useMediaQuery";
import styles from "./Split.module.css";

interface Pane {
  id: string;
  /** A number is in pixels. */
  size?: number | `${number}%`;
  minSize: number;
  content: ReactNode;
}

interface Props {
  /** Names the divider, and the sizes that this browser remembers. */
  name: string;
  orientation: "horizontal" | "vertical";
  first: Pane | false;
  second: Pane | false;
}

/** Two panes with a divider that can be dragged, or moved with the arrow keys. Either may be left out. */
export function Split({ name, orientation, first, second }: Props) {
  const panelIds = [first, second].flatMap((pane) => (pane ? [pane.id] : []));
  // On a phone, panes that would stand side by side are stacked, and share the height evenly.
  const isStacked = useMediaQuery(phone) && orientation === "horizontal";
  const fit = (pane: Pane) => (isStacked ? { ...pane, size: undefined, minSize: 60 } : pane);
  const id = isStacked ? `${name}, stacked` : name;
  const remembered = useDefaultLayout({ id, panelIds, onlySaveAfterUserInteractions: true });
  return (
    <Group
      orientation={isStacked ? "vertical" : orientation}
      defaultLayout={remembered.defaultLayout}
      onLayoutChanged={remembered.onLayoutChanged}
    >
      {first && panel(fit(first))}
      {first && second && <Separator className={styles.divider} aria-label={`Resize ${name}`} />}
      {second && panel(fit(second))}
    </Group>
  );
}

function panel({ id, size, minSize, content }: Pane) {
  return (
    <Panel id={id} defaultSize={size} minSize={minSize} style={{ overflow: "hidden" }}>
      {content}
    </Panel>
  );
}
