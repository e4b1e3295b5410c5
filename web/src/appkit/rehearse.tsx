import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { plot } from "@/features/charts/plot";
import { kit } from "./kit";
import { drawingOf } from "./kit/drawing";

/** Draws a small page and takes it away again. Code is slowest the first time that it runs, and a waiting frame has the time. */
export function rehearse() {
  const { Card, Page, Select, Stat, Table } = kit;
  const rows = [1, 2].map((n) => ({ name: `${n}`, day: `2000-01-0${n}`, amount: n }));
  const place = document.body.appendChild(document.createElement("div"));
  const root = createRoot(place);
  flushSync(() =>
    root.render(
      <Page title="A" actions={<Select label="A" options={["A"]} />}>
        <Stat label="A" value={1} format="USD" />
        <Card title="A">
          <Table rows={rows} pageSize={1} />
        </Card>
      </Page>,
    ),
  );
  for (const spec of [{ x: "name" }, { x: "day", kind: "line" }] as const) {
    const drawing = drawingOf(rows, { ...spec, y: "amount", series: "name", stacked: true });
    place.append(plot(drawing, "", { width: place.clientWidth, height: 200 }, place));
  }
  root.unmount();
  place.remove();
}
