import { type ReactNode, useState } from "react";
import { FieldError, Input, Label, Text, TextArea, TextField } from "react-aria-components";
import { Checkbox } from "@/ui/Checkbox";
import field from "@/ui/Field.module.css";
import { Select } from "@/ui/Select";
import { isNumber, isRecord, parseJson, toJson } from "./json";
import { ReferencePicker } from "./ReferencePicker";
import { listOf, mainType, propertiesOf, resourceType, type Schema, textOf } from "./schema";
import styles from "./Values.module.css";

interface ValueFieldProps {
  label: string;
  schema: Schema;
  /** Is undefined while the field is empty. */
  value: unknown;
  onChange(value: unknown): void;
  required?: boolean;
  /** Goes at the end of the label's line. */
  actions?: ReactNode;
  /** Leaves out the choice of a variable. */
  plain?: boolean;
}

const isReference = (value: unknown) => typeof value === "string" && /^\$(var|res|jsonvar):/.test(value);

export function Properties(props: {
  schema: Schema | undefined;
  values: Record<string, unknown>;
  onChange(values: Record<string, unknown>): void;
  plain?: boolean;
}) {
  const { schema, values, onChange, plain } = props;
  return propertiesOf(schema).map(({ name, schema, required }) => (
    <ValueField
      key={name}
      label={textOf(schema.title) ?? name}
      {...{ schema, required, plain }}
      value={Object.hasOwn(values, name) ? values[name] : undefined}
      onChange={(value) => onChange({ ...values, [name]: value })}
    />
  ));
}

/** The control for one value of a JSON Schema. */
export function ValueField(props: ValueFieldProps) {
  const { label, schema, value, onChange, actions } = props;
  const type = isReference(value) ? "string" : mainType(schema);
  const help = textOf(schema.description);
  const choices = listOf(schema.enum).map((choice) => ({
    id: toJson(choice),
    label: textOf(choice) ?? toJson(choice),
  }));
  const framed = (control: ReactNode) => (
    <div className={styles.field}>
      {control}
      {help && <p className={field.description}>{help}</p>}
      <div className={styles.actions}>{actions}</div>
    </div>
  );

  if (type === "boolean") {
    return framed(
      <Checkbox isSelected={(value ?? schema.default) === true} onChange={onChange}>
        {label}
      </Checkbox>,
    );
  }
  const chosen = toJson(value ?? schema.default ?? undefined);
  if (choices.length > 0 && (!chosen || choices.some(({ id }) => id === chosen))) {
    return framed(
      <Select
        label={label}
        options={props.required ? choices : [{ id: "", label: "Not set" }, ...choices]}
        value={chosen}
        isRequired={props.required}
        onChange={(id) => onChange(id ? parseJson(id) : undefined)}
      />,
    );
  }
  if (type === "object" && resourceType(schema) === undefined && propertiesOf(schema).length > 0) {
    const values = isRecord(value) ? value : isRecord(schema.default) ? schema.default : {};
    // Its members are needed only if it is.
    const members = props.required || value !== undefined ? schema : { ...schema, required: [] };
    return framed(
      <fieldset className={styles.group}>
        <legend className={field.label}>{label}</legend>
        <Properties
          schema={members}
          plain={props.plain}
          values={values}
          onChange={(next) => onChange(toJson(next) === "{}" ? undefined : next)}
        />
      </fieldset>,
    );
  }
  return <Typed {...props} />;
}

const kinds: Record<string, { wanted: string; fits(value: unknown): boolean }> = {
  integer: { wanted: "a whole number", fits: (value) => isNumber(value) && /^-?\d+$/.test(String(value)) },
  number: { wanted: "a number", fits: isNumber },
  array: { wanted: 'a list in JSON, such as [1, "a"]', fits: Array.isArray },
  object: { wanted: 'an object in JSON, such as {"a": 1}', fits: isRecord },
};

/** Returns what some typing means, or why it means nothing. */
function read(text: string, schema: Schema): { value?: unknown; error?: string } {
  const type = mainType(schema) ?? "";
  if (text === "") return {};
  if (type === "string" || isReference(text)) return { value: text };
  const { wanted, fits } = kinds[type] ?? {
    wanted: 'JSON, with text in quotes: "like this"',
    fits: () => true,
  };
  try {
    const value = parseJson(text);
    const number = isNumber(value) ? Number(String(value)) : Number.NaN;
    if (number < (schema.minimum ?? number)) return { error: `The least is ${schema.minimum}.` };
    if (number > (schema.maximum ?? number)) return { error: `The most is ${schema.maximum}.` };
    if (value === null || fits(value)) return { value };
  } catch {
    // It gets the same advice as JSON of the wrong type.
  }
  return { error: resourceType(schema) === undefined ? `Write ${wanted}.` : "Choose a resource." };
}

/** A value that is typed. What cannot be read stays in the field, with the reason, and stops its form. */
function Typed({ label, schema, value, onChange, required, actions, plain }: ValueFieldProps) {
  const [type, resource] = [mainType(schema), resourceType(schema)];
  const spell = (given: unknown) =>
    typeof given === "string" && (type === "string" || isReference(given)) ? given : toJson(given, 2);
  const [typed, setTyped] = useState<{ text: string; json: string }>();
  const text = typed?.json === toJson(value) ? typed.text : spell(value ?? undefined);
  function enter(text: string) {
    const { value: meant, error } = read(text, schema);
    setTyped({ text, json: toJson(error ? value : meant) });
    if (!error) onChange(meant);
  }

  const fallback = spell(schema.default ?? undefined);
  const isNumeric = type === "integer" || type === "number";
  const isJson = type !== "string" && !isNumeric && resource === undefined;
  const example =
    resource !== undefined
      ? `A ${resource} resource`
      : schema.format === "date-time"
        ? "2027-01-31T09:00:00Z"
        : "";
  const control = {
    className: styles.input,
    placeholder: fallback || textOf(schema.placeholder) || example,
    spellCheck: false,
    "data-code": isJson || undefined,
  };
  const [hasLines] = useState(text.includes("\n"));
  return (
    <TextField
      className={styles.field}
      value={text}
      onChange={enter}
      type={schema.password && !isReference(text) ? "password" : "text"}
      isRequired={required && (schema.default ?? undefined) === undefined}
      validate={(text) => read(text, schema).error}
    >
      <Label className={styles.label}>{label}</Label>
      {isJson || hasLines || schema.format === "multiline" ? (
        <TextArea {...control} rows={Math.min(Math.max(text.split("\n").length, isJson ? 1 : 3), 12)} />
      ) : (
        <Input {...control} />
      )}
      {textOf(schema.description) && (
        <Text slot="description" className={field.description}>
          {schema.description}
        </Text>
      )}
      <FieldError className={field.error} />
      <div className={styles.actions}>
        {!plain && (resource !== undefined || type === "string") && (
          <ReferencePicker label={label} resource={resource} value={text} onChoose={enter} />
        )}
        {actions}
      </div>
    </TextField>
  );
}
