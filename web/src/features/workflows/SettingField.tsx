import { useQuery } from "@tanstack/react-query";
import { SquareFunction } from "lucide-react";
import { useState } from "react";
import type { FlowField, Node } from "@/api/schema";
import { useHeld } from "@/core/draft/useHeld";
import { IconButton } from "@/ui/Button";
import { ComboBox } from "@/ui/ComboBox";
import { Select } from "@/ui/Select";
import { toast } from "@/ui/Toasts";
import { ConditionAssist, SummaryAssist } from "../flowai/FieldAssists";
import { languagesQuery } from "../scripts/languages";
import { isRecord, parseJson, toJson } from "../values/json";
import type { Schema } from "../values/schema";
import { ValueField } from "../values/ValueField";
import { useEditing } from "./context";
import { ExpressionInput, InputPicker } from "./ExpressionInput";
import type { Offer } from "./readable";
import { SchemaEditor } from "./SchemaEditor";
import styles from "./Settings.module.css";
import { StepCode } from "./StepCode";
import { useTargets } from "./targets";

interface Props {
  field: FlowField;
  /** Is undefined for the workflow's own settings. */
  node?: Node;
  offers: Offer[];
}

interface ControlProps extends Props {
  value: unknown;
  onChange(value: unknown): void;
}

/** One field of a step's form, which edits the YAML as it is typed in. */
export function SettingField(props: Props) {
  const { field, node } = props;
  const { draft, edit } = useEditing();
  const [json, hold] = useHeld(draft, field.value, (value) =>
    edit({ set: [{ node: node?.id ?? "", path: field.path, value }] }, true),
  );
  const Control = controls[field.kind];
  const own = (field.own ?? []).map((expression) => ({ expression, group: "Here" }));
  return (
    <div className={styles.setting}>
      <Control
        {...props}
        offers={[...own, ...props.offers]}
        value={json === undefined ? undefined : parseJson(json)}
        onChange={(value) => hold(value === undefined ? undefined : toJson(value))}
      />
      {field.problems?.map((problem) => (
        <p key={problem} className={styles.problem}>
          {problem}
        </p>
      ))}
    </div>
  );
}

function schemaOf({ schema, help }: FlowField): Schema {
  const parsed = parseJson(schema ?? "{}");
  return { description: help, ...(isRecord(parsed) && parsed) };
}

const textOf = (value: unknown) => (typeof value === "string" ? value : toJson(value));

function Constant({ field, node, value, onChange }: ControlProps) {
  // An option that is turned off is left out, as it was before it was turned on.
  const change = (next: unknown) =>
    onChange(next === false && field.schema !== "{}" && field.path[0] !== "value" ? undefined : next);
  return (
    <ValueField
      label={field.label}
      schema={schemaOf(field)}
      required={field.required}
      value={value}
      onChange={change}
      actions={
        field.label === "Summary" && node?.op === "rawscript" && <SummaryAssist {...{ node, field }} />
      }
      plain
    />
  );
}

function Condition({ field, node, value, onChange, offers }: ControlProps) {
  const { label, help, required } = field;
  return (
    <ExpressionInput
      {...{ label, help, required, offers }}
      value={textOf(value)}
      onChange={(text) => onChange(text || (required ? "" : undefined))}
      actions={node && <ConditionAssist {...{ node, field }} />}
    />
  );
}

/** A constant or an expression, with a switch between the two. */
function Transform({ field, value, onChange, offers }: ControlProps) {
  const { label, required } = field;
  const { type, expr, value: constant } = isRecord(value) ? value : ({} as Record<string, unknown>);
  const [wantsExpression, setWantsExpression] = useState(false);
  const isExpression = type === "javascript" || (value === undefined && wantsExpression);
  const schema = schemaOf(field);

  function setExpression(expr: string) {
    setWantsExpression(true);
    onChange(expr ? { type: "javascript", expr } : undefined);
  }
  const setConstant = (value: unknown) =>
    onChange(value === undefined ? undefined : { type: "static", value });
  function toggle() {
    if (!isExpression) return setExpression(toJson(constant ?? undefined));
    setWantsExpression(false);
    try {
      setConstant(parseJson(textOf(expr)));
    } catch {
      setConstant(undefined);
    }
  }
  const mode = (
    <IconButton
      icon={SquareFunction}
      label={`Use an expression for ${label}`}
      aria-pressed={isExpression}
      onPress={toggle}
    />
  );
  if (isExpression) {
    return (
      <ExpressionInput
        {...{ label, required, offers }}
        help={typeof schema.description === "string" ? schema.description : undefined}
        value={textOf(expr)}
        onChange={setExpression}
        autoFocus={wantsExpression}
        actions={mode}
      />
    );
  }
  const actions = (
    <>
      <InputPicker label={label} offers={offers} onPick={setExpression} />
      {mode}
    </>
  );
  return (
    <ValueField
      {...{ label, schema, required, actions }}
      value={constant ?? undefined}
      onChange={setConstant}
    />
  );
}

function Code({ node, value, onChange }: ControlProps) {
  return node && <StepCode node={node} code={textOf(value)} onChange={onChange} />;
}

/** Code that is still the old language's starter becomes the new one's. */
function Language({ field, node, value }: ControlProps) {
  const { edit } = useEditing();
  const { data: languages = [] } = useQuery(languagesQuery);
  const starterOf = (language: unknown) => languages.find(({ name }) => name === language)?.starter;
  const options = languages.map(({ name, title }) => ({ id: name, label: title }));
  function change(language: string) {
    const id = node?.id ?? "";
    const untouched = node?.settings.some(
      ({ param, code }) => param === "content" && code === starterOf(value),
    );
    const starter = { node: id, path: ["value", "content"], value: toJson(starterOf(language)) };
    const set = [
      { node: id, path: field.path, value: toJson(language) },
      { node: id, path: ["value", "lock"] },
    ];
    edit({ set: untouched ? [...set, starter] : set }).catch((error) => toast("danger", error.message));
  }
  const other = starterOf(value) === undefined ? [{ id: textOf(value), label: textOf(value) }] : [];
  return (
    <Select label={field.label} options={[...options, ...other]} value={textOf(value)} onChange={change} />
  );
}

function Target({ field, value, onChange }: ControlProps) {
  const options = useTargets().flatMap(({ kind, name }) => (kind === field.kind ? name : []));
  return <ComboBox label={field.label} options={options} value={textOf(value)} onChange={onChange} />;
}

function Fields({ field, node, value, onChange }: ControlProps) {
  const { draft, edit } = useEditing();
  // Expressions follow an input of the workflow to its new name.
  const rename = (from: string, to: string) => draft.save().then(() => edit({ rename_input: { from, to } }));
  return (
    <SchemaEditor
      noun={node ? "field" : "input"}
      help={field.help}
      schema={isRecord(value) ? value : {}}
      onChange={onChange}
      onRename={node ? undefined : rename}
    />
  );
}

const controls = {
  value: Constant,
  expression: Condition,
  transform: Transform,
  code: Code,
  language: Language,
  schema: Fields,
  script: Target,
  flow: Target,
  pipeline: Target,
  tool: Target,
};
