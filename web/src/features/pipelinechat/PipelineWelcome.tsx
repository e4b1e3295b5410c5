import { useQuery } from "@tanstack/react-query";
import { EyeOff, GitCompareArrows, Plus, Sparkles, Undo2, Upload } from "lucide-react";
import { useStore } from "zustand";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Status";
import { Welcome } from "../chat/Welcome";
import { useEditor } from "../editor/context";
import { FilePicker } from "../files/FilePicker";
import { filesQuery } from "../files/queries";
import { useCreateItem } from "../items/queries";

export function PipelineWelcome() {
  return (
    <Welcome
      promises={[
        [EyeOff, "The model sees file names, columns and code, never your rows."],
        [GitCompareArrows, "Each change is checked against your files, and shown on the canvas."],
        [Undo2, "One action takes it back."],
      ]}
    >
      <NextStep />
    </Welcome>
  );
}

function NextStep() {
  const hasSteps = useStore(useEditor().open.checker.store, ({ graph }) => Boolean(graph?.nodes.length));
  const create = useCreateItem();
  const { data: files } = useQuery(filesQuery);
  if (files?.length === 0) {
    const choose = (
      <FilePicker>
        <Button icon={Upload}>Upload your data</Button>
      </FilePicker>
    );
    return (
      <Empty icon={Sparkles} tone="accent" title="First, some data" actions={choose}>
        The copilot builds on your files. Drop them anywhere on this page.
      </Empty>
    );
  }
  if (hasSteps) {
    const startAnew = (
      <Button icon={Plus} onPress={() => create.mutate({ kind: "pipeline" })}>
        Start a new pipeline
      </Button>
    );
    return (
      <Empty icon={Sparkles} tone="accent" title="Ask, or say what should change" actions={startAnew}>
        The copilot explains this pipeline, and adds, changes or removes steps. For other data, start anew.
      </Empty>
    );
  }
  return (
    <Empty icon={Sparkles} tone="accent" title="What table do you want?">
      Name what to keep, join and total, in your own words. For example: “total sales by month, newest first”.
    </Empty>
  );
}
