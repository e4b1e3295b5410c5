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
import { recordsOf } from "./readable";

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
    const readable = form?.readable ?? [];
    const details = await Promise.all(
      recordsOf(readable, tests).map(({ run, step }) => queryClient.fetchQuery(stepQuery(run, step))),
    );
    const results = Object.fromEntries(details.map(({ id, result }) => [id, result ?? null]));
    // A step that is tested alone is in the first round of each loop around it.
    const [iter, iter_parent] = readable.flatMap(({ loop }) =>
      loop ? { index: 0, value: details.find(({ id }) => id === loop)?.first_item ?? 0 } : [],
    );
    return { step: id, step_inputs: inputs, inputs: { ...flowInputs, iter, iter_parent }, results };
  }
  function test(inputs: Values) {
    setAsking(false);
    tests.start.mutate(request(inputs));
  }
  const runsAlone = node !== undefined && !isLabel(node) && node.op !== "mcp" && node.op !== "websearch";
  const possible = editable && form !== undefined && runsAlone && !isUnderWay(tests.run?.status);
  useAction("step.test", () => (Object.keys(properties).length > 0 ? setAsking(true) : test({})), possible);
  useAction(
    "step.testUpTo",
    () => tests.form.current?.reportValidity() && tests.start.mutate({ up_to: id, inputs: flowInputs }),
    possible && !node.parent?.startsWith("/"),
  );
  if (!asking || !form) return null;
  return (
    <Dialog title={`Test ${id}`} onClose={() => setAsking(false)}>
      <Inputs properties={properties} onTest={test} />
    </Dialog>
  );
}

function Inputs({
  properties,
  onTest,
}: {
  properties: Record<string, Schema>;
  onTest(inputs: Values): void;
}) {
  const [values, setValues] = useState<Values>({});
  return (
    <SchemaForm
      label="Inputs of the step"
      schema={{ properties }}
      values={values}
      onChange={setValues}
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
