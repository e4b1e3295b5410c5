import { skipToken, useQuery } from "@tanstack/react-query";
import { ListCheck } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { codeOf } from "@/core/draft/files";
import { inPipeline } from "@/core/draft/open";
import { formatCount } from "@/core/format";
import { IconButton } from "@/ui/Button";
import { Chooser } from "@/ui/Chooser";
import { useEditor } from "../editor/context";
import { useFieldScope } from "./context";

const mostValues = 200;
/** A longer value comes cut short, and would match no row. */
const longestValue = 200;

interface Props {
  /** The step's input, and the position of a column in it. */
  slot: number;
  column: number;
  multiple: boolean;
  selected: string[];
  onChoose(values: string[], ticked: boolean): void;
}

/** Offers the commonest values of a column. They are counted only once they are asked for. */
export function ValueChooser({ slot, column, ...chooser }: Props) {
  const { open, version, inputs } = useEditor();
  const { node } = useFieldScope();
  const [wanted, setWanted] = useState(false);
  const files = version?.files ?? {};
  const frame = version?.graph.nodes.find(({ id }) => id === node)?.inputs[slot];
  const body = { files, frame, inputs, columns: [column], values: mostValues };
  const { data, error } = useQuery({
    queryKey: ["preview", open.draft.id, "values", frame, column, codeOf(files), inputs],
    queryFn: wanted
      ? ({ signal }) =>
          unwrap(
            api.POST("/api/pipelines/{pipeline}/profiles", { ...inPipeline(open.draft.id), body, signal }),
          )
      : skipToken,
    // Ticking a value edits the code, which must not empty the list.
    placeholderData: (earlier) => (earlier?.profiles?.[0]?.column === column ? earlier : undefined),
    gcTime: 0,
  });
  const top = data?.profiles?.[0]?.top ?? [];
  const failure = error ?? data?.problem;
  return (
    <Chooser
      {...chooser}
      label="Values"
      allowsOther
      empty={failure?.message ?? (data ? "The column has no values" : "Counting the values…")}
      choices={() =>
        top
          .filter(({ value }) => value !== "" && value.length <= longestValue)
          .map(({ value, rows }) => ({ id: value, label: value, detail: formatCount(rows, "row") }))
      }
    >
      <IconButton icon={ListCheck} label="Choose from the column's values" onPress={() => setWanted(true)} />
    </Chooser>
  );
}
