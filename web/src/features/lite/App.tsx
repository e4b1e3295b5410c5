import { useQuery } from "@tanstack/react-query";
import { FolderOpen, ServerOff } from "lucide-react";
import { lazy, useEffect, useMemo, useState } from "react";
import { useStore } from "zustand";
import { withCode } from "@/core/draft/files";
import { type Kept, LocalPipeline } from "@/core/draft/local";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { BlankCanvas } from "../canvas/BlankCanvas";
import { Canvas } from "../canvas/Canvas";
import { Commands } from "../commands/Commands";
import { EditorContext, useEditorValue } from "../editor/context";
import { Steps } from "../editor/Steps";
import itemStyles from "../items/Items.module.css";
import { Changes, ComparisonBar, comparisonQuery } from "./Comparison";
import styles from "./Lite.module.css";
import { OpenDialog } from "./OpenDialog";
import { Toolbar } from "./Toolbar";

const Inspector = lazy(() => import("../forms/Inspector"));

const pipeline = new LocalPipeline(
  { path: "pipeline", files: withCode({}, "import flowfile as ff\n"), facts: {} },
  () => toast("warning", "Another tab changed the same thing. Undo brings back its version."),
);
const noInputs = {};

/** The editor with no server: it reads, checks, edits and compares, and runs nothing. */
export function App() {
  const [asking, setAsking] = useState<"open" | "compare">();
  const [other, setOther] = useState<Kept>();
  const { checked, graph } = useStore(pipeline.checker.store);
  const current = useMemo(() => checked && graph && { ...checked, graph }, [checked, graph]);
  const compared = useQuery(comparisonQuery(current?.files, other, pipeline.checker.facts));
  const editor = useEditorValue(pipeline, compared.data ?? current, noInputs);
  const path = useStore(pipeline.draft.store, ({ item }) => item.path);
  useEffect(() => {
    document.title = `${path} · Headrace`;
  }, [path]);

  const close = () => setAsking(undefined);
  const blank = (
    <BlankCanvas
      actions={
        <Button icon={FolderOpen} onPress={() => setAsking("open")}>
          Open a pipeline
        </Button>
      }
    >
      Open a pipeline to read, change or compare it, or start a new one.
    </BlankCanvas>
  );
  const review = compared.data?.review;
  const panel = review ? (
    <Changes diff={review.diff} graph={compared.data?.graph} />
  ) : (
    editor.showsForm && <Inspector />
  );
  return (
    <EditorContext value={editor}>
      <main className={styles.page}>
        <Toolbar pipeline={pipeline} onAsk={setAsking} />
        <Failures error={compared.error} />
        {compared.data && (
          <ComparisonBar pipeline={pipeline} compared={compared.data} onClose={() => setOther(undefined)} />
        )}
        <div className={styles.steps}>
          <Steps canvas={<Canvas blank={blank} />} panel={panel} />
        </div>
        <p className={styles.footer}>
          <ServerOff />
          <span>
            <strong>No rows here.</strong> This page has no server, so it reads no data and runs nothing. To
            see rows, download the code and give it to <code>headrace run</code>.
            {Boolean(checked?.needs.length) &&
              " Some columns are not known here, so their names are not checked."}
          </span>
        </p>
      </main>
      <Commands />
      {asking === "open" && (
        <OpenDialog
          title="Open a pipeline"
          action="Open"
          onClose={close}
          onRead={async (opened) => {
            await pipeline.replace(opened);
            setOther(undefined);
          }}
        />
      )}
      {asking === "compare" && (
        <OpenDialog title="Compare with a newer version" action="Compare" onClose={close} onRead={setOther} />
      )}
    </EditorContext>
  );
}

function Failures({ error }: { error: Error | null }) {
  const refusal = useStore(pipeline.draft.store, (state) => state.refusal?.message);
  const failure = useStore(pipeline.checker.store, (state) => state.error) ?? error;
  return (
    <div className={itemStyles.notices}>
      {refusal && <Notice tone="danger">{refusal} Download it before you close this page.</Notice>}
      {failure && <Notice tone="danger">{failure.message}</Notice>}
    </div>
  );
}
