import { CircleAlert, GitCompareArrows } from "lucide-react";
import { lazy, useCallback, useMemo, useState } from "react";
import { useStore } from "zustand";
import type { Graph, Span, StepPlace } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { showCode } from "@/core/preferences";
import { IconButton } from "@/ui/Button";
import { Split } from "@/ui/Split";
import { Empty, Loading, Notice } from "@/ui/Status";
import { ChatButton } from "../chat/ItemChat";
import { ActionButton } from "../commands/ActionButton";
import styles from "../editor/Editor.module.css";
import { Compare } from "../editor/Notices";
import { ViewSwitch } from "../editor/ViewSwitch";
import { Views } from "../editor/Views";
import { Copilot, CopilotBar, useBuilderShown } from "../flowai/Copilot";
import { useProposal } from "../flowai/proposal";
import { ItemBar } from "../items/ItemBar";
import { SaveNotices } from "../items/SaveNotices";
import { Remedies } from "../runs/Output";
import { NotRun, TestButton, TestForm } from "../runs/TestControls";
import { AiFix } from "../scriptai/AiFix";
import { parseJson } from "../values/json";
import type { Schema } from "../values/schema";
import { type Editing, EditingContext, useEditing } from "./context";
import { EditableCanvas } from "./EditableCanvas";
import { editWorkflow } from "./edit";
import { end, start } from "./layout";
import { Review, useChanges } from "./Review";
import { StepTest } from "./StepTest";
import { useChecked } from "./useChecked";
import { useTests } from "./useTests";
import { WorkflowOutput } from "./WorkflowOutput";
import { ProblemList, YamlView } from "./YamlView";

const Settings = lazy(() => import("./Settings"));

const noGraph: Graph = { nodes: [], bindings: [] };

interface Chosen {
  selected?: string;
  /** A step that is selected by the cursor in the YAML opens no form, which would push that away. */
  showsForm?: boolean;
  formRequest?: Editing["formRequest"];
  added?: Editing["added"];
}

/** The node whose form goes with a selection. What is no step has the workflow's. */
function formOf(selected: string | undefined): string | undefined {
  if (selected === end || selected?.endsWith("/default")) return undefined;
  return selected?.startsWith("/") ? "" : selected;
}

export function WorkflowEditor({ draft }: { draft: Draft }) {
  const files = useStore(draft.store, (state) => state.files);
  const deployed = useStore(draft.store, ({ item }) => item.release !== undefined);
  const [{ selected, showsForm, formRequest, added }, choose] = useState<Chosen>({});
  const [cursor, setCursor] = useState<Span>();
  const [adding, setAdding] = useState<StepPlace>();
  const [reviewing, setReviewing] = useState(false);
  const { shown: proposed } = useProposal(draft);
  const { checked, error } = useChecked(proposed?.files ?? files, formOf(selected), proposed !== undefined);
  const changes = useChanges(draft, reviewing);
  const diff = proposed?.diff ?? changes;
  const select = useCallback((id?: string) => choose({ selected: id, showsForm: true }), []);
  const building = useBuilderShown(draft.id);
  const tests = useTests(draft);

  const bar = (
    <ItemBar draft={draft} frozen={Boolean(proposed)}>
      {deployed && (
        <IconButton
          icon={GitCompareArrows}
          label="Review the changes since the last deploy"
          aria-pressed={reviewing}
          onPress={() => setReviewing(!reviewing)}
        />
      )}
      <ViewSwitch code="YAML" />
      <TestButton test={tests} word="Test" enabled={checked?.graph !== undefined && !proposed} />
      <ActionButton id="copilot.build" pressed={building} />
      <ChatButton />
    </ItemBar>
  );
  if (!checked) {
    return (
      <main className={styles.editor}>
        {bar}
        {error ? (
          <Empty icon={CircleAlert} tone="danger" title={error.message} />
        ) : (
          <Loading>Checking…</Loading>
        )}
      </main>
    );
  }

  const graph = checked.lastGraph ?? noGraph;
  const node = graph.nodes.find(({ id }) => id === selected);
  const exists =
    node || selected === start || selected === end || diff?.steps.some(({ id }) => id === selected);
  const editing: Editing = {
    ...{ draft, checked, graph, tests, formRequest, added, select },
    editable: checked.graph !== undefined && !reviewing && !proposed,
    edit: (edit, typing) => editWorkflow(draft, (apply) => apply(edit), typing),
    selected: exists ? selected : undefined,
    openAdded: (id) =>
      choose({ selected: id, showsForm: true, formRequest: {}, added: { id, at: Date.now() } }),
    openForm: (id, field) => choose({ selected: id, showsForm: true, formRequest: { field } }),
    reveal(span) {
      showCode();
      setCursor({ ...span });
    },
  };

  // The form trails the selection by a moment, and stays meanwhile so that the canvas keeps its size.
  const formNode = graph.nodes.find(({ id }) => id === checked.request.form);
  const settings = showsForm && checked.form && (
    <Settings key={checked.request.form} node={formNode} form={checked.form} onAdd={setAdding} />
  );
  const views = (
    <Views
      canvas={<EditableCanvas {...{ diff, adding, setAdding }} />}
      code={
        <YamlView
          {...{ cursor, diff }}
          proposed={proposed?.files}
          onStep={(id) => choose({ selected: id, showsForm })}
        />
      }
      panel={diff ? <Review diff={diff} /> : settings}
      problems={<ProblemList />}
      hasMistakes={!checked.graph}
    />
  );
  return (
    <EditingContext value={editing}>
      <main className={styles.editor}>
        {bar}
        <SaveNotices draft={draft} onConflict={<Compare draft={draft} />}>
          {error && <Notice tone="danger">{error.message}</Notice>}
        </SaveNotices>
        <CopilotBar />
        <Split
          name="workflow and test"
          orientation="vertical"
          first={{ id: "steps", minSize: 160, content: views }}
          second={{ id: "test", size: "28%", minSize: 80, content: <Trial /> }}
        />
      </main>
      <Copilot />
    </EditingContext>
  );
}

function Trial() {
  const { graph, checked, tests, selected, select } = useEditing();
  const schema = useMemo(() => parseJson(checked.inputs ?? "{}") as Schema, [checked.inputs]);
  const form = (
    <TestForm test={tests} schema={schema} hint="The workflow has no inputs. Select Start to add some." />
  );
  const record = tests.latest[selected ?? ""];
  const fix = record?.step.type === "rawscript" && (
    <AiFix draft={tests.draft} place={{ step: record.step.id }} run={record.run} step={record.step.key} />
  );
  const output = tests.run ? (
    <Remedies value={fix}>
      <WorkflowOutput run={tests.run} record={record} select={select} />
    </Remedies>
  ) : (
    <NotRun word="Test">Each step then shows how it went, and its result and log appear here.</NotRun>
  );
  return (
    <>
      <Split
        name="test inputs and output"
        orientation="horizontal"
        first={{ id: "inputs", size: 300, minSize: 200, content: form }}
        second={{ id: "output", minSize: 280, content: output }}
      />
      <StepTest
        node={graph.nodes.find(({ id }) => id === selected)}
        form={checked.request.form === selected ? checked.form : undefined}
        inputsSchema={schema}
      />
    </>
  );
}
