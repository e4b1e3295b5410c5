import { useEffect, useMemo, useRef } from "react";
import type { Drawing } from "@/api/schema";
import { keepDrawn } from "@/features/charts/keepDrawn";
import type { Props, Row } from "./declared";
import { type ChartSpec, drawingOf } from "./drawing";
import { format } from "./format";
import { WithRows } from "./query";

export function Chart({ rows, height = 280, ...spec }: Props<"Chart">) {
  return (
    <WithRows rows={rows} height={height}>
      {(found) => <Drawn rows={found} spec={JSON.stringify(spec)} height={height} />}
    </WithRows>
  );
}

function Drawn({ rows, spec, height }: { rows: Row[]; spec: string; height: number }) {
  const [drawing, isPie] = useMemo(() => {
    const asked: ChartSpec = JSON.parse(spec);
    return [
      drawingOf(rows, asked.kind === "pie" ? { ...asked, series: undefined } : asked),
      asked.kind === "pie",
    ];
  }, [rows, spec]);
  return (
    <div className="kit-chart" style={{ height }}>
      {isPie ? <Pie drawing={drawing} /> : <Plotted drawing={drawing} />}
    </div>
  );
}

const nameOf = ({ x_title, y_title }: Drawing) => `${y_title} by ${x_title}`;

function Plotted({ drawing }: { drawing: Drawing }) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => (place.current ? keepDrawn(place.current, drawing, "") : undefined), [drawing]);
  return <div ref={place} role="img" aria-label={nameOf(drawing)} />;
}

const mostSlices = 8;

function Pie({ drawing }: { drawing: Drawing }) {
  const all = drawing.points.filter(({ y }) => y > 0).sort((a, b) => b.y - a.y);
  const sum = (points: typeof all) => points.reduce((total, { y }) => total + y, 0);
  const rest = all.length > mostSlices ? all.splice(mostSlices - 1) : [];
  const slices = rest.length > 0 ? [...all, { label: "Other", x: 0, y: sum(rest) }] : all;
  const total = sum(slices);
  const colorOf = (index: number) => `var(--series-${index + 1})`;
  return (
    <div className="kit-pie">
      <svg viewBox="-50 -50 100 100" role="img" aria-label={nameOf(drawing)}>
        {slices.map(({ label, y }, index) => (
          <circle
            key={label}
            r={38}
            pathLength={1}
            stroke={colorOf(index)}
            strokeDasharray={`${y / total} 1`}
            strokeDashoffset={-sum(slices.slice(0, index)) / total}
          />
        ))}
      </svg>
      <ul>
        {slices.map(({ label, y }, index) => (
          <li key={label}>
            <i style={{ background: colorOf(index) }} />
            {label} <span>{`${format(y, "number")} · ${format(y / total, "percent")}`}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
