import { useQuery } from "@tanstack/react-query";
import { useStore } from "zustand";
import type { OpenPipeline } from "@/core/draft/open";
import { Split } from "@/ui/Split";
import { FileTexts } from "../deploy/FileDiffs";
import { ItemBar } from "../items/ItemBar";
import results from "../results/Results.module.css";
import Runs from "../results/Runs";
import { lastRunQuery, useStartRun } from "../results/runs";
import { EditorContext, useEditorValue } from "./context";
import styles from "./Editor.module.css";
import { Parameters, useInputs } from "./Parameters";
import { RunButton } from "./Toolbar";
import { useDraftVersion } from "./version";

/** A pipeline for someone who may run it but not edit it: its code, its parameters and its runs. */
export default function Viewer({ open }: { open: OpenPipeline }) {
  const { draft } = open;
  const { item, files } = useStore(draft.store);
  const version = useDraftVersion(open);
  const { data: run } = useQuery(lastRunQuery(draft.id));
  const parameters = useInputs(version?.params, run);
  const start = useStartRun(draft);
  const outdated = Boolean(run && run.version < item.code_version);
  const code = (
    <div className={styles.text}>
      <FileTexts files={files} />
    </div>
  );
  const runs = (
    <section className={results.results} aria-label="Rows">
      <Runs name={item.path} last={run} outdated={outdated} inputs={parameters.inputs} remedies={null} />
    </section>
  );
  return (
    <EditorContext value={useEditorValue(open, version, parameters.inputs)}>
      <main className={styles.editor}>
        <ItemBar draft={draft}>
          <RunButton run={run} canRun={!start.isPending} onRun={() => start.mutate(parameters.inputs)} />
        </ItemBar>
        <Parameters {...parameters} />
        <Split
          name="code and runs"
          orientation="vertical"
          first={{ id: "code", minSize: 80, content: code }}
          second={{ id: "runs", size: "50%", minSize: 120, content: runs }}
        />
      </main>
    </EditorContext>
  );
}
