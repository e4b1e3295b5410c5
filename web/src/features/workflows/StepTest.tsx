import { useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState } from "react";
import { queryClient } from "@/api/queries";
import type { FlowForm, Node } from "@/api/schema";
import { useAction } from "@/core/actions/registry";
import { Button } from "@/ui/Button";
import { Dialog, DialogActions } from "@/ui/Dialog";
import { isUnderWay } from "../runs/marks";
import { type RunRequest, stepQuery } from "../runs/queries";
import { isRecord, parseJson } from "../values/json";
import { SchemaForm, type Values } from "../values/SchemaForm";
import { type Schema, valuesFor } from "../values/schema";
import { useEditing } from "./context";
import { isLabel } from "./layout";

/** The step's inputs as a form, in which an empty field stands for what the step is set to. */
function schemaOfInputs(form: FlowForm | undefined): Record<string, Schema> {
  const inputs =
    form?.sections.flatMap(({ fields }) => fields).filter(({ path }) => path[1] === "input_transforms") ?? [];
  return Object.fromEntries(
    inputs.map(({ path, schema = "{}", value = "{}" }) => {
      const [own, transform] = [parseJson(schema), parseJson(value)];
      const placeholder =
        isRecord(transform) && transform.type ? String(transform.expr ?? "As it is set") : undefined;
      return [
        path[2],
        { ...(isRecord(own) && own), ...(placeholder && { placeholder, default: undefined }) },
      ];
    }),
  );
}

/** Binds the tests of the selected step, and asks for its inputs where it has some. */
export function StepTest({
  node,
  form,
  inputsSchema,
}: {
  node?: Node;
  form?: FlowForm;
  inputsSchema?: Schema;
}) {
  const { tests, editable } = useEditing();
  const [asking, setAsking] = useState(false);
  const id = node?.id ?? "";
  const properties = schemaOfInputs(form);
  const flowInputs = valuesFor(inputsSchema, tests.inputs);

  async function request(inputs: Values): Promise<RunRequest> {
    const earlier = form?.readable.flatMap(({ step }) => (step && tests.finished[step]) || []) ?? [];
    const details = await Promise.all(
      earlier.map(({ run, step }) => queryClient.fetchQuery(stepQuery(run, step))),
    );
    const results = Object.fromEntries(details.map(({ id, result }) => [id, result ?? null]));
    return { step: id, step_inputs: inputs, inputs: flowInputs, results };
  }
  function test(inputs: Values) {
    setAsking(false);
    tests.start.mutate(request(inputs));
  }
  const possible =
    editable && form !== undefined && node !== undefined && !isLabel(node) && !isUnderWay(tests.run?.status);
  useAction("step.test", () => (Object.keys(properties).length > 0 ? setAsking(true) : test({})), possible);
  useAction(
    "step.testUpTo",
    () => tests.form.current?.reportValidity() && tests.start.mutate({ up_to: id, inputs: flowInputs }),
    possible && !node.parent?.startsWith("/"),
  );
  if (!asking || !form) return null;
  return (
    <Dialog title={`Test ${id}`} onClose={() => setAsking(false)}>
      <Inputs
        id={id}
        properties={properties}
        repeats={form.readable.some(({ group }) => group === "Loop")}
        onTest={test}
      />
    </Dialog>
  );
}

function Inputs(props: {
  id: string;
  properties: Record<string, Schema>;
  repeats: boolean;
  onTest(inputs: Values): void;
}) {
  const { id, properties, repeats, onTest } = props;
  const last = useEditing().tests.latest[id];
  // A step that is tested alone is in no round of its loop, so it starts from the inputs that it last had.
  const { data } = useQuery({
    ...stepQuery(last?.run ?? "", last?.step ?? {}),
    enabled: repeats && last !== undefined,
  });
  const [typed, setTyped] = useState<Values>();
  const values = typed ?? (repeats && isRecord(data?.args) ? data.args : {});
  return (
    <SchemaForm
      label="Inputs of the step"
      schema={{ properties }}
      values={values}
      onChange={setTyped}
      onSubmit={onTest}
    >
      <p className="muted">
        A field that is left empty is worked out as in a run, from the inputs and results of your last tests.
      </p>
      <DialogActions>
        <Button type="submit" variant="primary" icon={Play} autoFocus>
          Test this step
        </Button>
      </DialogActions>
    </SchemaForm>
  );
}
