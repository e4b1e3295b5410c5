import { BaseEdge, type Edge, type EdgeProps } from "@xyflow/react";
import { createContext, memo, use } from "react";
import type { Slot } from "@/api/schema";
import { formatCount } from "@/core/format";
import styles from "./Link.module.css";
import { type Lane, pathOf } from "./routing";
import type { Link } from "./steps";
import { TasksContext } from "./task";

export type LinkFlowEdge = Edge<
  { link: Link; name: string; lane?: Lane; rows?: number; editable: boolean },
  "link"
>;

export const DisconnectContext = createContext<(input: Slot) => void>(() => {});

export const LinkEdge = memo(
  ({ sourceX, sourceY, targetX, targetY, selected, data }: EdgeProps<LinkFlowEdge>) => {
    const begin = use(TasksContext);
    const disconnect = use(DisconnectContext);
    if (!data) return null;
    const { link, name, lane, rows, editable } = data;
    const input = { node: link.to, slot: link.slot };
    const { path, middle } = pathOf({ x: sourceX, y: sourceY }, { x: targetX, y: targetY }, lane);
    return (
      <g className={styles.link} data-change={link.change} data-selected={selected}>
        <BaseEdge path={path} />
        <g transform={`translate(${middle.x} ${middle.y})`}>
          {rows !== undefined && (
            <text className={styles.rows} x={13} y={4} data-empty={rows === 0}>
              {formatCount(rows, "row")}
            </text>
          )}
          {editable && (
            <>
              <LinkButton
                kind="insert"
                label={`Insert a step from ${name}`}
                onPress={() => begin({ kind: "add", site: { before: input } })}
              />
              <LinkButton kind="remove" label={`Disconnect ${name}`} onPress={() => disconnect(input)} />
            </>
          )}
        </g>
      </g>
    );
  },
);

const buttons = {
  insert: { x: 0, glyph: "M-4,0h8M0,-4v8" },
  remove: { x: -20, glyph: "M-3,-3l6,6M3,-3l-6,6" },
};

export function LinkButton({
  kind,
  label,
  onPress,
}: {
  kind: keyof typeof buttons;
  label: string;
  onPress(): void;
}) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: it is drawn in SVG
    <g
      role="button"
      aria-label={label}
      className={styles.button}
      data-kind={kind}
      transform={`translate(${buttons[kind].x})`}
      onClick={(event) => {
        event.stopPropagation();
        onPress();
      }}
    >
      <title>{label}</title>
      <circle r={9} />
      <path d={buttons[kind].glyph} />
    </g>
  );
}
