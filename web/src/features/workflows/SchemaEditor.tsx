import { ArrowUp, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { Disclosure } from "@/ui/Disclosure";
import { Select } from "@/ui/Select";
import { listOf, mainType, type Property, propertiesOf, resourceType, type Schema } from "../values/schema";
import { ValueField } from "../values/ValueField";
import { NameField } from "./NameField";
import styles from "./Settings.module.css";

interface Props {
  noun: string;
  help?: string;
  schema: Schema;
  onChange(schema: Schema): void;
  /** Takes over renaming, where more than the schema has to follow. */
  onRename?(from: string, to: string): Promise<unknown>;
}

const types: Record<string, string> = {
  string: "Text",
  integer: "Whole number",
  number: "Number",
  boolean: "Yes or no",
  array: "List",
  object: "Object",
  resource: "Resource",
  any: "Anything",
};

const typeOf = (schema: Schema) =>
  resourceType(schema) === undefined ? (mainType(schema) ?? "any") : "resource";

/** Edits the properties of a JSON Schema: a workflow's inputs, or an approval's form. */
export function SchemaEditor({ noun, help, schema, onChange, onRename }: Props) {
  const properties = propertiesOf(schema);
  const [opened, setOpened] = useState<string>();
  function write(next: Property[]) {
    const names = next.map(({ name }) => name);
    const required = next.flatMap(({ name, required }) => (required ? name : []));
    onChange({
      type: "object",
      ...schema,
      order: names,
      properties: Object.fromEntries(next.map(({ name, schema }) => [name, schema])),
      required: [
        ...new Set([...listOf(schema.required).filter((name) => required.includes(name)), ...required]),
      ],
    });
  }
  function add() {
    let number = properties.length + 1;
    while (properties.some(({ name }) => name === `${noun}${number}`)) number++;
    setOpened(`${noun}${number}`);
    write([...properties, { name: `${noun}${number}`, schema: { type: "string" }, required: false }]);
  }
  async function rename(index: number, property: Property, name: string) {
    if (!name || properties.some((other) => other.name === name))
      throw new Error(`Each ${noun} needs a name of its own.`);
    setOpened(name);
    if (onRename) await onRename(property.name, name);
    else write(properties.with(index, { ...property, name }));
  }

  return (
    <div className={styles.properties}>
      {help && <p className="muted">{help}</p>}
      {properties.map((property, index) => {
        const title = (
          <>
            <code className="truncate">{property.name}</code>
            <small>{types[typeOf(property.schema)]}</small>
          </>
        );
        return (
          <div key={property.name} className={styles.property}>
            <Disclosure title={title} defaultExpanded={property.name === opened}>
              <NameField
                label="Name"
                name={property.name}
                onRename={(name) => rename(index, property, name)}
              />
              <PropertyFields property={property} onChange={(next) => write(properties.with(index, next))} />
            </Disclosure>
            <div className={styles.rowActions}>
              <IconButton
                icon={ArrowUp}
                label={`Move ${property.name} up`}
                isDisabled={index === 0}
                onPress={() => write(properties.toSpliced(index, 1).toSpliced(index - 1, 0, property))}
              />
              <IconButton
                icon={Trash2}
                label={`Remove ${property.name}`}
                onPress={() => write(properties.toSpliced(index, 1))}
              />
            </div>
          </div>
        );
      })}
      <div>
        <Button icon={Plus} onPress={add}>
          Add {noun === "input" ? "an input" : `a ${noun}`}
        </Button>
      </div>
    </div>
  );
}

function PropertyFields({ property, onChange }: { property: Property; onChange(property: Property): void }) {
  const { schema, required } = property;
  const type = typeOf(schema);
  const set = (changed: Schema) => onChange({ ...property, schema: { ...schema, ...changed } });
  const text = { type: "string" };
  function setType(chosen: string) {
    const own = { resource: { type: "object", format: "resource-postgresql" }, any: {} }[chosen] ?? {
      type: chosen,
    };
    set({ type: undefined, format: undefined, default: undefined, enum: undefined, ...own });
  }
  return (
    <>
      <Select
        label="Type"
        options={Object.entries(types).map(([id, label]) => ({ id, label }))}
        value={type}
        onChange={setType}
      />
      {type === "resource" && (
        <ValueField
          label="Resource type"
          schema={text}
          value={resourceType(schema)}
          onChange={(name) => set({ format: `resource-${name ?? ""}` })}
          plain
        />
      )}
      <ValueField
        label="Description"
        schema={text}
        value={schema.description}
        onChange={(words) => set({ description: words as string })}
        plain
      />
      {["string", "integer", "number"].includes(type) && (
        <ValueField
          label="Choices"
          schema={{ type: "array", placeholder: type === "string" ? '["small", "large"]' : "[1, 2]" }}
          value={schema.enum}
          onChange={(choices) => set({ enum: choices as unknown[] })}
        />
      )}
      <ValueField
        label="Default"
        schema={{ ...schema, default: undefined, description: undefined }}
        value={schema.default}
        onChange={(value) => set({ default: value })}
      />
      <Checkbox isSelected={required} onChange={(on) => onChange({ ...property, required: on })}>
        Required
      </Checkbox>
    </>
  );
}
