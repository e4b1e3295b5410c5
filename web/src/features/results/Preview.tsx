import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleAlert, CircleDashed, Table2 } from "lucide-react";
import { useMemo, useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { Node } from "@/api/schema";
import { codeOf, type Files } from "@/core/draft/files";
import { inPipeline } from "@/core/draft/open";
import { useSettled } from "@/core/useSettled";
import { Button } from "@/ui/Button";
import { Empty, Loading, Spinner } from "@/ui/Status";
import { pageSize } from "../grid/Pager";
import { ProblemText } from "./ProblemText";
import type { Inputs } from "./runs";
import { Table } from "./Table";

/** One output of a step, in some version of a pipeline. */
export interface Frame {
  files: Files;
  node: Node;
  port: number;
}

interface Props {
  pipeline: string;
  frame: Frame;
  inputs: Inputs;
}

const typingPause = 250;

onEvent("files", () => queryClient.invalidateQueries({ queryKey: ["preview"] }));

export function NothingToPreview() {
  return (
    <Empty icon={Table2} title="No rows yet">
      Once the pipeline has a step, its rows appear here.
    </Empty>
  );
}

/** A step's rows, computed from the code on screen and following it. */
export function Preview(props: Props) {
  const { pipeline, frame, inputs } = props;
  const latest = useMemo(() => ({ frame, inputs }), [frame, inputs]);
  const asked = useSettled(latest, typingPause);
  const { files, node, port } = asked.frame;
  const subject = JSON.stringify([codeOf(files), node.id, port, asked.inputs]);
  const [turned, setTurned] = useState({ subject, offset: 0 });
  const offset = turned.subject === subject ? turned.offset : 0;
  const canRun = node.status === "ready" || node.status === "waiting";

  const preview = useQuery({
    queryKey: ["preview", pipeline, subject, offset],
    queryFn({ signal }) {
      const body = { files, frame: { node: node.id, port }, inputs: asked.inputs, offset, limit: pageSize };
      return unwrap(api.POST("/api/pipelines/{pipeline}/preview", { ...inPipeline(pipeline), body, signal }));
    },
    enabled: canRun,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  if (!canRun) {
    return (
      <Empty icon={CircleDashed} title="No rows to show">
        {reasons[node.status]}
      </Empty>
    );
  }
  if (preview.error) {
    const retry = <Button onPress={() => preview.refetch()}>Try again</Button>;
    return (
      <Empty icon={CircleAlert} title="The rows could not be loaded" actions={retry}>
        {preview.error.message}
      </Empty>
    );
  }
  const { page, problem } = preview.data ?? {};
  if (problem) {
    return (
      <Empty icon={CircleAlert} tone="warning" title="The rows could not be computed">
        <ProblemText problem={problem} />
      </Empty>
    );
  }
  if (!page) return <Loading>Computing rows…</Loading>;
  const note = preview.isFetching ? (
    <>
      <Spinner /> Updating…
    </>
  ) : (
    "A preview saves nothing"
  );
  return (
    <Table label="Preview" page={page} note={note} onTurn={(to) => setTurned({ subject, offset: to })} />
  );
}

const reasons: Partial<Record<Node["status"], string>> = {
  error: "This step has an error.",
  incomplete: "This step is not finished: fill in its “...”.",
  blocked: "An earlier step has an error or is not finished.",
};
