import { useMutation, useQuery } from "@tanstack/react-query";
import { ChevronDown, History, Play, Rocket, RotateCw, Square } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Item, RetryChoice, Run } from "@/api/schema";
import { useMay, useSession } from "@/core/session";
import { Button } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { Notice } from "@/ui/Status";
import { type Closable, FormDialog, useDialog } from "../admin/dialogs";
import type { Values } from "../values/SchemaForm";
import { valuesFor } from "../values/schema";
import { Properties } from "../values/ValueField";
import { runHref, versionOf } from "./links";
import { isUnderWay } from "./marks";
import { inputsQuery, inRun, startRun, useCancel } from "./queries";

interface Props {
  run: Run;
  /** As it is now, unless it is gone or the run had none. */
  item?: Item;
}

const open = (run: Run) => location.assign(runHref(run.id));

export function RunActions({ run, item }: Props) {
  const { user } = useSession();
  const cancel = useCancel();
  const { dialog, show, onClose } = useDialog();
  if (!useMay("run")) return null;
  if (isUnderWay(run.status)) {
    return (
      (run.author === user || (item && !item.read_only)) && (
        <Button icon={Square} isPending={cancel.isPending} onPress={() => cancel.mutate(run.id)}>
          Cancel the run
        </Button>
      )
    );
  }
  const stopped = ["failed", "cancelled", "interrupted"].includes(run.status);
  return (
    <>
      {item && (
        <Button icon={Play} onPress={() => show(<RunAgain {...{ run, item, onClose }} />)}>
          Run again
        </Button>
      )}
      {stopped && !(run.kind === "pipeline" && run.parent) && <Retry run={run} item={item} />}
      {dialog}
    </>
  );
}

function currentVersion(run: Run, item: Item): string {
  return item.draft && (run.source !== "release" || !item.release) ? "your draft" : `v${item.release}`;
}

function Retry({ run, item }: Props) {
  const retry = useMutation({
    mutationFn: (body: RetryChoice) => unwrap(api.POST("/api/runs/{run}/retry", { ...inRun(run.id), body })),
    onSuccess: open,
  });
  const word = run.kind === "workflow" && run.failed_step ? "Retry from the failed step" : "Retry";
  const trigger = (
    <Button variant="primary" icon={RotateCw} isDisabled={retry.isPending}>
      {word} <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuItem icon={History} onAction={() => retry.mutate({ version: "original" })}>
        {`With the original version (${versionOf(run)})`}
      </MenuItem>
      {item && run.source !== "unsaved" && (
        <MenuItem icon={Rocket} onAction={() => retry.mutate({ version: "current" })}>
          {`With the current version (${currentVersion(run, item)})`}
        </MenuItem>
      )}
    </Menu>
  );
}

function RunAgain({ run, item, onClose }: Required<Props> & Closable) {
  const deployed = run.source === "release";
  const { data, error } = useQuery(inputsQuery(item, deployed));
  const [values, setValues] = useState<Values>(run.inputs ?? {});
  async function start() {
    const inputs = { ...values, ...valuesFor(data?.schema, values) };
    open(await startRun({ item: item.id, deployed, inputs }));
  }
  return (
    <FormDialog title={`Run ${item.path}`} action="Run" submit={start} readOnly={!data} onClose={onClose}>
      <p className="muted">This runs {currentVersion(run, item)} from the start, as you.</p>
      {error && <Notice tone="danger">{error.message}</Notice>}
      <Properties schema={data?.schema} values={values} onChange={setValues} />
    </FormDialog>
  );
}
