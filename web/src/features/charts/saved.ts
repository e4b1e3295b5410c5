import { useMutation } from "@tanstack/react-query";
import { useStore } from "zustand";
import type { Chart } from "@/api/schema";
import { useEditor } from "../editor/context";

const chartsFile = "charts.json";

/** A chart of one output of a step, which it names by id so that a rename leaves it be. */
interface SavedChart {
  node: string;
  port: number;
  title: string;
  chart: Chart;
}

/** The file may have been written by hand, so whatever is not a chart is passed over. */
function parse(text = "{}"): [id: string, saved: SavedChart][] {
  try {
    return Object.entries<SavedChart>(JSON.parse(text)).filter(
      ([, saved]) => saved?.chart && typeof saved.title === "string",
    );
  } catch {
    return [];
  }
}

/** The pipeline's charts. Saving one is an edit like any other: it can be undone, and it merges. */
export function useSavedCharts() {
  const { draft } = useEditor().open;
  const text = useStore(draft.store, ({ files }) => files[chartsFile]);
  const { mutate } = useMutation({
    mutationFn: ([id, saved]: [string, SavedChart | undefined]) =>
      draft.change(async ({ [chartsFile]: before, ...files }) => {
        const after = JSON.stringify({ ...Object.fromEntries(parse(before)), [id]: saved }, null, 2);
        return after === "{}" ? files : { ...files, [chartsFile]: `${after}\n` };
      }),
  });
  return { charts: parse(text), put: (id: string, saved: SavedChart | undefined) => mutate([id, saved]) };
}
