import { useMutation } from "@tanstack/react-query";
import { Code, Trash2, X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Node } from "@/api/schema";
import { IconButton } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { Notice } from "@/ui/Status";
import { iconOf } from "../canvas/looks";
import { useEditor } from "../editor/context";
import { Caption } from "./Caption";
import { Field } from "./Field";
import { focusFirst } from "./focus";
import { Inputs } from "./Inputs";
import styles from "./Inspector.module.css";
import { Outputs } from "./Outputs";
import { Problems } from "./Problems";
import { type LoadedForm, useForm } from "./useForm";

interface Props {
  /** More buttons for the header, which act on the selected step. */
  actions?: ReactNode;
}

/** The selected step's settings. */
export default function Inspector({ actions }: Props) {
  const { version, selected } = useEditor();
  const step = version?.graph.nodes.find(({ id }) => id === selected);
  return step && <StepSettings key={step.id} step={step} actions={actions} />;
}

function StepSettings({ step, actions }: Props & { step: Node }) {
  const { edit, editable, select, reveal } = useEditor();
  const { form, error } = useForm(step.id);
  const remove = useMutation({ mutationFn: () => edit({ delete: { nodes: [step.id] } }) });
  const Icon = iconOf(step);
  return (
    <section className={styles.inspector} aria-label={form ? `Settings of ${form.title}` : "Settings"}>
      <div className={styles.header}>
        <Icon />
        <h2 className="truncate spacer">{form?.title}</h2>
        {actions}
        <IconButton icon={Code} label="Show the step's code" onPress={() => reveal(step.span)} />
        <IconButton
          icon={Trash2}
          label="Delete step"
          isDisabled={!editable}
          onPress={() => remove.mutate()}
        />
        <IconButton icon={X} label="Close settings" onPress={() => select(undefined)} />
      </div>
      {!editable && (
        <Notice tone="warning">Settings can be changed once the code has no syntax error.</Notice>
      )}
      {error && <Notice tone="danger">{error.message}</Notice>}
      {form && <Settings step={step} form={form} />}
    </section>
  );
}

// A request for the focus is met once, not each time that a form appears.
const answered = new WeakSet<object>();

function Settings({ step, form }: { step: Node; form: LoadedForm }) {
  const { editable, formRequest } = useEditor();
  // A field stays where it first was, or filling it in would move it from under the cursor.
  const [tucked] = useState(
    () => new Set(form.fields.filter(({ advanced }) => advanced).map(({ id }) => id)),
  );
  const body = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!formRequest || answered.has(formRequest)) return;
    answered.add(formRequest);
    const find = (selector: string) => body.current?.querySelector(selector);
    focusFirst(find("[data-lacking]") ?? find("fieldset[aria-labelledby]") ?? body.current);
  }, [formRequest]);

  const fields = (advanced: boolean) =>
    form.fields
      .filter(({ id }) => tucked.has(id) === advanced)
      .map((field) => <Field key={field.id} node={step.id} form={form} field={field} />);
  const node = step.id;

  return (
    <div className={styles.body} ref={body}>
      <fieldset disabled={!editable}>
        <div className={styles.part}>
          <p className="muted">{form.doc}</p>
          {(step.inputs.length > 0 || step.variadic) && <Inputs step={step} sources={form.sources} />}
          <Problems problems={form.problems} />
          {fields(false)}
          {tucked.size > 0 && <Disclosure title="More options">{fields(true)}</Disclosure>}
        </div>
        <div className={styles.part} data-compact>
          <Caption
            label="Name"
            placeholder="Unnamed"
            value={step.name}
            editFor={(name) => (name.trim() ? { rename: { node, name } } : undefined)}
          />
          <Caption
            label="Description"
            placeholder="What it is for"
            value={step.description}
            editFor={(text) => ({ describe: { node, text } })}
          />
        </div>
        <div className={styles.part}>
          <Outputs step={step} />
        </div>
      </fieldset>
    </div>
  );
}
