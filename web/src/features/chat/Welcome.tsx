import { useQuery } from "@tanstack/react-query";
import { EyeOff, GitCompareArrows, Plug, Plus, Sparkles, Undo2, Upload } from "lucide-react";
import { useMay } from "@/core/session";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Status";
import { FilePicker } from "../files/FilePicker";
import { filesQuery } from "../files/queries";
import { useCreateItem } from "../items/queries";
import { modelQuery, showModelSettings } from "../settings/queries";
import styles from "./Chat.module.css";

/** An empty chat says what is missing before the first request. */
export function Welcome({ hasSteps }: { hasSteps: boolean }) {
  return (
    <div className={styles.welcome}>
      <NextStep hasSteps={hasSteps} />
      <ul className={styles.promises}>
        <li>
          <EyeOff /> The model sees file names, columns and code, never your rows.
        </li>
        <li>
          <GitCompareArrows /> Each change is checked against your files, and shown on the canvas.
        </li>
        <li>
          <Undo2 /> One action takes it back.
        </li>
      </ul>
    </div>
  );
}

function NoModel({ ownKeys }: { ownKeys?: boolean }) {
  const mayConnect = useMay("administer") || ownKeys;
  const hasDevice = useMay("superadminister");
  const ways = hasDevice ? "one click sets one up on this machine, or bring a key" : "bring a key";
  const connect = (
    <Button variant="primary" icon={Plug} onPress={showModelSettings}>
      Connect a model
    </Button>
  );
  return (
    <Empty
      icon={Sparkles}
      tone="accent"
      title="Build by saying what you want"
      actions={mayConnect && connect}
    >
      The copilot needs a model: {mayConnect ? ways : "ask an admin of this workspace for one"}. Editing and
      running work without one.
    </Empty>
  );
}

function NextStep({ hasSteps }: { hasSteps: boolean }) {
  const create = useCreateItem();
  const { data: model } = useQuery(modelQuery);
  const { data: files } = useQuery(filesQuery);
  if (model && !model.configured) return <NoModel ownKeys={model.own_keys} />;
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
