import { useQuery } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useMemo } from "react";
import { queryClient } from "@/api/queries";
import type { File as DataFile, Diagnostic } from "@/api/schema";
import { Button } from "@/ui/Button";
import { BlankCanvas } from "../canvas/BlankCanvas";
import { Canvas } from "../canvas/Canvas";
import type { Source } from "../canvas/useStepEdits";
import { FilePicker } from "../files/FilePicker";
import { descriptionQuery, filesQuery } from "../files/queries";
import { useRowCounts } from "../results/counts";
import { useWarnings } from "../review/warnings";
import { useActivity } from "./useActivity";

const blank = (
  <BlankCanvas
    actions={
      <FilePicker>
        <Button icon={Upload}>Choose files</Button>
      </FilePicker>
    }
  >
    Drop your files here. Then add the steps yourself, or tell the copilot what table you want.
  </BlankCanvas>
);

/** The canvas, with what only the server knows: the data files, and how the steps fare on them. */
export function CanvasView({ failure }: { failure?: Diagnostic }) {
  const { data: sources } = useQuery({ ...filesQuery, select: sourcesOf });
  const rowsOf = useRowCounts();
  const activity = useActivity();
  const warnings = useWarnings();
  const findings = useMemo(
    () => ({ failure, rowsOf, activity, warnings }),
    [failure, rowsOf, activity, warnings],
  );
  return <Canvas findings={findings} sources={sources} blank={blank} />;
}

function sourcesOf(files: DataFile[]): Source[] {
  return files.map((file) => ({
    name: file.name,
    async reader() {
      const description = await queryClient.fetchQuery(descriptionQuery(file));
      return { path: file.name, format: file.format, arguments: description.arguments };
    },
  }));
}
