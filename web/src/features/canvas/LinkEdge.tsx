import { BaseEdge, type Edge, type EdgeProps } from "@xyflow/react";
import { memo, use } from "react";
import { formatCount } from "@/core/format";
import styles from "./Link.module.css";
import { type Lane, pathOf } from "./routing";
import type { Link } from "./steps";
import { TasksContext } from "./task";

export type LinkFlowEdge = Edge<
  { link: Link; name: string; lane?: Lane; rows?: number; editable: boolean },
  "link"
>;

export const LinkEdge = memo(
  ({ sourceX, sourceY, targetX, targetY, selected, data }: EdgeProps<LinkFlowEdge>) => {
    const begin = use(TasksContext);
    if (!data) return null;
    const { link, name, lane, rows, editable } = data;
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
            // biome-ignore lint/a11y/useSemanticElements: it is drawn in SVG
            <g
              role="button"
              aria-label={`Insert a step from ${name}`}
              className={styles.insert}
              onClick={(event) => {
                event.stopPropagation();
                begin({ kind: "add", site: { before: { node: link.to, slot: link.slot } } });
              }}
            >
              <circle r={9} />
              <path d="M-4,0h8M0,-4v8" />
            </g>
          )}
        </g>
      </g>
    );
  },
);
