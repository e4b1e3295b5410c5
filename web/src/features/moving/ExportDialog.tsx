import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Parameter, Summary } from "@/api/schema";
import { saveFile } from "@/core/download";
import { openDrafts } from "@/core/draft/drafts";
import { inPipeline } from "@/core/draft/open";
import { Button } from "@/ui/Button";
import { CodeBlock } from "@/ui/CodeBlock";
import { CopyButton } from "@/ui/CopyButton";
import { Dialog, DialogActions } from "@/ui/Dialog";
import { Segmented } from "@/ui/Segmented";
import { Loading, Notice } from "@/ui/Status";
import { Parameters, useInputs } from "../editor/Parameters";
import styles from "./Moving.module.css";

const targetsQuery = {
  queryKey: ["export targets"],
  queryFn: async () => (await unwrap(api.GET("/api/exports"))).targets,
};

/** Shows a pipeline as code that runs without Headrace. One that is open comes as it is on screen. */
export function ExportDialog({ item, onClose }: { item: Summary; onClose: () => void }) {
  const [to, setTo] = useState("polars");
  const [params, setParams] = useState<Parameter[]>();
  const parameters = useInputs(params, undefined);
  const targets = useQuery(targetsQuery).data ?? [];
  const { data, error, isFetching } = useQuery({
    queryKey: ["export", item.id, to, parameters.inputs],
    gcTime: 0,
    placeholderData: keepPreviousData,
    async queryFn({ signal }) {
      const body = { to, inputs: parameters.inputs, files: openDrafts.get(item.id)?.state.files };
      const options = { ...inPipeline(item.id), body, signal };
      const exported = await unwrap(api.POST("/api/pipelines/{pipeline}/export", options));
      setParams(exported.params);
      return exported;
    },
  });
  const name = `${item.path.split("/").at(-1)}${targets.find((target) => target.name === to)?.extension ?? ""}`;
  const code = error ? undefined : data?.code;
  return (
    <Dialog title={`Export “${item.path}” as code`} size="large" onClose={onClose}>
      <div className={styles.heading}>
        <Segmented
          label="Language"
          options={Object.fromEntries(targets.map((target) => [target.name, target.title]))}
          value={to}
          onChange={setTo}
        />
        <span className="muted">Run it in the folder that has the pipeline's files.</span>
      </div>
      <Parameters {...parameters} />
      {error && <Notice tone="danger">{error.message}</Notice>}
      {!data && !error && <Loading>Reading the pipeline's files…</Loading>}
      {data?.problems?.map(({ line, column, message }) => (
        <Notice key={`${line} ${column} ${message}`} tone="warning">
          Line {line}: {message}.
        </Notice>
      ))}
      {code && <CodeBlock label="Exported code" text={code} />}
      <DialogActions>
        {code && !isFetching && <CopyButton label="Copy the code" text={code} />}
        <Button
          variant="primary"
          icon={Download}
          isDisabled={!code || isFetching}
          onPress={() => code && saveFile(name, new Blob([code]))}
        >
          Download
        </Button>
      </DialogActions>
    </Dialog>
  );
}
