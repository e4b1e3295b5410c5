import { FlaskConical, ListOrdered, Plus, X } from "lucide-react";
import { Fragment, useEffect, useRef } from "react";
import type { FlowForm, FlowSection, Node, StepPlace } from "@/api/schema";
import { perform, useIsEnabled } from "@/core/actions/registry";
import { Button, IconButton } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { Notice } from "@/ui/Status";
import { ActionButton } from "../commands/ActionButton";
import { openBuilder } from "../flowai/building";
import { subjectOf } from "../flowai/outline";
import { Suggestions } from "../flowai/Suggestions";
import inspector from "../forms/Inspector.module.css";
import { FormFillingSetting } from "../scriptai/FormFillingSetting";
import { useEditing } from "./context";
import { holdsBranches, isLabel } from "./layout";
import { NameField } from "./NameField";
import { useOffers } from "./readable";
import { SettingField } from "./SettingField";
import styles from "./Settings.module.css";
import { describe, iconOf } from "./steps";
import { flowFile } from "./useChecked";

interface Props {
  /** Is undefined for the workflow's own settings. */
  node?: Node;
  form: FlowForm;
  onAdd(place: StepPlace): void;
}

/** The form of a step, a branch or the workflow. */
export default function Settings({ node, form, onAdd }: Props) {
  const { draft, graph, checked, edit, selected, select, openForm, formRequest } = useEditing();
  const offers = useOffers(form.readable);
  const body = useRef<HTMLDivElement>(null);
  const idField = useRef<HTMLInputElement>(null);
  const canTestUpTo = useIsEnabled("step.testUpTo");
  const canTest = useIsEnabled("step.test");
  const isSelected = !node || node.id === selected;
  useEffect(() => {
    if (!isSelected) return;
    if (formRequest?.field) idField.current?.select();
    if (formRequest)
      (formRequest.field
        ? idField.current
        : body.current?.querySelector<HTMLElement>(":is(input, textarea):not([data-id] *)")
      )?.focus();
  }, [formRequest, isSelected]);

  const { kind, title, opTitle } = node
    ? describe(node)
    : { kind: "start", title: "Workflow", opTitle: "Inputs and settings" };
  const Icon = iconOf({ kind });
  const shown = form.sections.flatMap(({ fields }) => fields.flatMap(({ problems = [] }) => problems));
  const others = checked.diagnostics.filter(
    (found) => found.node === node?.id && !shown.some((problem) => problem.startsWith(found.message)),
  );
  const fieldsOf = ({ fields }: FlowSection) =>
    fields.map((field) => (
      <Fragment key={field.path.join(".")}>
        <SettingField {...{ field, node, offers }} />
        {node && field.path[1] === "iterator" && <Suggestions node={node} fields={[]} />}
      </Fragment>
    ));
  const adder = (label: string, parent: string, index = 0) => (
    <Button icon={Plus} onPress={() => onAdd({ parent, index })}>
      {label}
    </Button>
  );
  const rename = (name: string) =>
    edit({ rename: { node: node?.id ?? "", name } }).then(() => openForm(name));
  const has = (id: string) => graph.nodes.some((other) => other.id === id);
  const options = form.sections.filter(({ optional }) => optional);

  return (
    <section className={inspector.inspector} aria-label={`Settings of ${title}`}>
      <div className={inspector.header}>
        <Icon />
        <h2 className="truncate">{title}</h2>
        <span className={styles.kind}>{node && isLabel(node) ? "" : opTitle}</span>
        {node && subjectOf(node, graph) && !node.parent?.startsWith("/") && (
          <IconButton
            icon={ListOrdered}
            label="Write it from instructions"
            onPress={() => openBuilder(draft.id, node.id)}
          />
        )}
        {node && <ActionButton id="step.delete" />}
        <IconButton icon={X} label="Close the settings" onPress={() => select(undefined)} />
      </div>
      <div ref={body} className={inspector.body}>
        {(canTest || others.length > 0) && (
          <div className={inspector.part} data-compact>
            {canTest && (
              <div className={styles.buttons}>
                <Button icon={FlaskConical} onPress={() => perform("step.test")}>
                  Test this step
                </Button>
                {canTestUpTo && <Button onPress={() => perform("step.testUpTo")}>Test up to here</Button>}
              </div>
            )}
            {others.map(({ message, hint, severity }) => (
              <Notice key={message} tone={severity === "error" ? "danger" : "warning"}>
                {[message, hint].filter(Boolean).join("\n")}
              </Notice>
            ))}
          </div>
        )}
        {form.sections.map(
          (section, index) =>
            !section.optional && (
              <div key={section.title} className={inspector.part}>
                {index > 0 && <h3>{section.title}</h3>}
                <div className={styles.fields}>
                  {index === 0 && node && !isLabel(node) && !node.parent?.startsWith("/") && (
                    <div data-id>
                      <NameField ref={idField} label="Id" name={node.id} onRename={rename} />
                    </div>
                  )}
                  {node && node.op !== "aiagent" && section.title === "Inputs" && (
                    <Suggestions node={node} fields={section.fields} />
                  )}
                  {fieldsOf(section)}
                  {!node && section.fields.some(({ kind }) => kind === "schema") && (
                    <FormFillingSetting draft={draft} file={flowFile} />
                  )}
                </div>
              </div>
            ),
        )}
        <div className={inspector.part} data-compact>
          {options.map((section) => (
            <Disclosure
              key={section.title}
              title={
                <>
                  {section.title} {section.in_use && <small className={styles.inUse}>set</small>}
                </>
              }
              defaultExpanded={section.in_use}
            >
              {fieldsOf(section)}
            </Disclosure>
          ))}
          <div className={styles.buttons}>
            {!node && !has("/failure") && adder("Failure handler", "/failure")}
            {!node && !has("/preprocessor") && adder("Preprocessor", "/preprocessor")}
            {node?.op === "aiagent" && adder("Add a tool", node.id, node.children?.length)}
            {node && holdsBranches(node) && (
              <Button icon={Plus} onPress={() => perform("step.branch")}>
                Add a branch
              </Button>
            )}
          </div>
        </div>
      </div>
    </section>
  );
}
