import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import {
  ChartColumn,
  ChevronDown,
  Download,
  FileImage,
  FileText,
  Plus,
  Save,
  Shapes,
  Trash2,
  TriangleAlert,
} from "lucide-react";
import { useRef, useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Chart } from "@/api/schema";
import { saveFile } from "@/core/download";
import { Button, IconButton } from "@/ui/Button";
import { TextField } from "@/ui/Field";
import { Menu, MenuItem } from "@/ui/Menu";
import { Select } from "@/ui/Select";
import { Empty, Loading, Spinner } from "@/ui/Status";
import { useEditor } from "../editor/context";
import { type Frame, useQuestion } from "../results/question";
import { Unanswered } from "../results/Unanswered";
import { ChartForm } from "./ChartForm";
import styles from "./Charts.module.css";
import { ChartView } from "./ChartView";
import { toPng, toSvg } from "./pictures";
import { useSavedCharts } from "./saved";

const unsaved = "new";

/** The charts of one output of a step: those saved with the pipeline, and one to try things on. */
export default function Charts({ frame }: { frame: Frame }) {
  const { reviewing } = useEditor();
  const { key, route, body } = useQuestion(frame);
  const { charts, put } = useSavedCharts();
  const own = charts.filter(([, { node, port }]) => node === frame.node.id && port === frame.port);
  const [picked, setPicked] = useState<string>();
  const [trial, setTrial] = useState<Chart>();
  const [id, saved] = own.find(([each]) => each === picked) ?? (picked ? undefined : own[0]) ?? [unsaved];
  const wanted = saved?.chart ?? trial;

  const query = useQuery({
    queryKey: [...key, "chart", wanted],
    queryFn: ({ signal }) =>
      unwrap(
        api.POST("/api/pipelines/{pipeline}/chart", { ...route, body: { ...body, chart: wanted }, signal }),
      ),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { charted, problem } = query.data ?? {};
  const chart = wanted ?? charted?.chart;
  const drawing = query.error ? undefined : charted?.drawing;
  const plainTitle = drawing ? `${drawing.y_title} by ${drawing.x_title}` : "";
  const title = saved?.title || plainTitle;

  const place = useRef<HTMLDivElement>(null);
  const exporting = useMutation({
    async mutationFn(format: string) {
      if (!drawing || !place.current) return;
      const request = { ...route, body: { ...body, chart }, parseAs: "blob" } as const;
      const file =
        format === "csv"
          ? unwrap(api.POST("/api/pipelines/{pipeline}/chart/download", request))
          : (format === "svg" ? toSvg : toPng)(drawing, title, place.current);
      saveFile(`${title}.${format}`, await file);
    },
  });

  function change(next: Chart) {
    if (saved && !reviewing) return put(id, { ...saved, chart: next });
    setTrial(next);
    setPicked(unsaved);
  }

  function save(kept: Chart) {
    const fresh = `chart-${Date.now().toString(36)}`;
    put(fresh, { ...body.frame, title: "", chart: kept });
    setPicked(fresh);
    setTrial(kept);
  }

  return (
    <div ref={place} className={styles.charts}>
      <div className={styles.form}>
        {own.length > 0 && (
          <div className={styles.wide}>
            <Select
              label="Saved charts"
              options={[
                ...own.map(([each, { title, chart }]) => ({
                  id: each,
                  label: title || `${chart.kind} of ${chart.y ?? "rows"} by ${chart.x}`,
                })),
                { id: unsaved, label: "New chart" },
              ]}
              value={id}
              onChange={setPicked}
            />
          </div>
        )}
        {chart && charted && <ChartForm chart={chart} choices={charted.choices} onChange={change} />}
        {saved && !reviewing && (
          <div className={styles.wide}>
            <TitleField
              key={`${id} ${saved.title}`}
              title={saved.title}
              placeholder={plainTitle}
              onChange={(next) => put(id, { ...saved, title: next })}
            />
          </div>
        )}
      </div>
      <div className={styles.picture}>
        <div className={styles.actions}>
          {query.isFetching && <Spinner />}
          {saved ? (
            <>
              <IconButton icon={Plus} label="New chart" onPress={() => setPicked(unsaved)} />
              <IconButton
                icon={Trash2}
                label="Delete chart"
                isDisabled={reviewing}
                onPress={() => put(id, undefined)}
              />
            </>
          ) : (
            <Button icon={Save} isDisabled={!chart || reviewing} onPress={() => chart && save(chart)}>
              Save chart
            </Button>
          )}
          <Menu
            trigger={
              <Button
                icon={Download}
                isDisabled={!drawing || query.isPlaceholderData}
                isPending={exporting.isPending}
              >
                Export <ChevronDown />
              </Button>
            }
            onAction={(format) => exporting.mutate(String(format))}
          >
            <MenuItem id="svg" icon={Shapes}>
              SVG
            </MenuItem>
            <MenuItem id="png" icon={FileImage}>
              PNG
            </MenuItem>
            <MenuItem id="csv" icon={FileText}>
              CSV
            </MenuItem>
          </Menu>
        </div>
        {(query.error || problem) && <Unanswered what="The chart" query={query} problem={problem} />}
        {query.isPending && <Loading>Computing the chart…</Loading>}
        {charted?.misfit && (
          <Empty icon={TriangleAlert} tone="warning" title="This chart cannot be drawn">
            The reason: {charted.misfit}.
          </Empty>
        )}
        {drawing?.points.length === 0 && (
          <Empty icon={ChartColumn} title="Nothing to draw">
            {drawing.notes?.join(" ") ?? "This step has no rows."}
          </Empty>
        )}
        {drawing && drawing.points.length > 0 && <ChartView drawing={drawing} title={title} />}
      </div>
    </div>
  );
}

/** Reports a title when it is finished, so that typing one is a single step to undo. */
function TitleField({
  title,
  placeholder,
  onChange,
}: {
  title: string;
  placeholder: string;
  onChange: (title: string) => void;
}) {
  const [typed, setTyped] = useState(title);
  const finish = () => typed !== title && onChange(typed);
  return (
    <TextField
      label="Title"
      {...{ placeholder }}
      value={typed}
      maxLength={80}
      onChange={setTyped}
      onBlur={finish}
      onKeyDown={(event) => (event.key === "Enter" ? finish() : event.continuePropagation())}
    />
  );
}
