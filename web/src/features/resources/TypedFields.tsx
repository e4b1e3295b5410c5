import { useState } from "react";
import type { ResourceField, ResourceType } from "@/api/schema";
import { Checkbox } from "@/ui/Checkbox";
import { Disclosure } from "@/ui/Disclosure";
import { TextField } from "@/ui/Field";
import { Select } from "@/ui/Select";
import styles from "./Resources.module.css";

export type Values = Record<string, unknown>;

interface Props {
  type: ResourceType;
  saved: Values;
  values: Values;
  onChange(values: Values): void;
}

/** The fields of a built-in type. Any others that the value has are kept. */
export function TypedFields({ type, saved, values, onChange }: Props) {
  const grid = (fields: ResourceField[]) => (
    <div className={styles.fields}>
      {fields.map((field) => (
        <Field
          key={field.name}
          field={field}
          saved={saved[field.name]}
          value={values[field.name]}
          onChange={(value) => onChange({ ...values, [field.name]: value })}
        />
      ))}
    </div>
  );
  const isRare = ({ shape, secret }: ResourceField) => shape === "mapping" || (shape === "lines" && !secret);
  const rare = type.fields.filter(isRare);
  return (
    <>
      {grid(type.fields.filter((field) => !isRare(field)))}
      {rare.length > 0 && (
        <Disclosure title="Advanced" defaultExpanded={rare.some(({ name }) => saved[name])}>
          {grid(rare)}
        </Disclosure>
      )}
    </>
  );
}

interface FieldProps {
  field: ResourceField;
  saved: unknown;
  value: unknown;
  onChange(value: unknown): void;
}

function Field({ field, saved, value, onChange }: FieldProps) {
  const { title, shape, choices, secret } = field;
  if (shape === "mapping") return <Headers title={title} value={value} onChange={onChange} />;
  if (shape === "flag") {
    return (
      <div className={styles.flag}>
        <Checkbox isSelected={Boolean(value ?? field.on)} onChange={onChange}>
          {title}
        </Checkbox>
      </div>
    );
  }
  if (choices) {
    const options = choices.map((id) => ({ id, label: id }));
    return <Select label={title} options={options} value={String(value ?? choices[0])} onChange={onChange} />;
  }
  // A saved credential is a reference to its secret, which stays unless another is typed.
  const isKept = secret && Boolean(saved) && value === saved;
  function type(text: string) {
    if (text === "") onChange(secret ? saved : undefined);
    else onChange(shape === "integer" && /^\d+$/.test(text) ? Number(text) : text);
  }
  return (
    <div
      className={shape === "lines" ? `${styles.wide} ${secret ? styles.concealed : styles.code}` : undefined}
    >
      <TextField
        label={title}
        rows={shape === "lines" ? 3 : undefined}
        type={secret ? "password" : "text"}
        autoComplete={secret ? "new-password" : "off"}
        isRequired={field.required}
        placeholder={isKept ? "Saved; leave empty to keep it" : field.example}
        value={isKept ? "" : String(value ?? "")}
        onChange={type}
      />
    </div>
  );
}

function Headers({ title, value, onChange }: { title: string } & Pick<FieldProps, "value" | "onChange">) {
  const [text, setText] = useState(() =>
    Object.entries(value ?? {})
      .map((header) => header.join(": "))
      .join("\n"),
  );
  function type(typed: string) {
    setText(typed);
    const headers = [...typed.matchAll(/^\s*([^:\s]+)\s*:[ \t]*(.*)$/gm)].map(([, name, content]) => [
      name,
      content,
    ]);
    onChange(Object.fromEntries(headers));
  }
  return (
    <div className={`${styles.wide} ${styles.code}`}>
      <TextField
        label={title}
        rows={3}
        placeholder="X-Tenant: shop"
        description="One on each line."
        value={text}
        onChange={type}
      />
    </div>
  );
}
