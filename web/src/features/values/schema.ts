import { isRecord } from "./json";

/** The part of JSON Schema that forms know, with OpenFlow's additions. It may come from a user, and hold anything. */
export interface Schema {
  type?: string | string[];
  format?: string;
  title?: string;
  description?: string;
  placeholder?: string;
  default?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  password?: boolean;
  properties?: Record<string, Schema>;
  required?: string[];
  order?: string[];
  /** Is there, even empty, if AI form filling is on. */
  prompt_for_ai?: string;
}

export interface Property {
  name: string;
  schema: Schema;
  required: boolean;
}

export const listOf = <T>(list: T[] | undefined): T[] => (Array.isArray(list) ? list : []);

export const textOf = (text: unknown) => (typeof text === "string" && text ? text : undefined);

/** An object's properties, in the order of its form. */
export function propertiesOf(schema: Schema | undefined): Property[] {
  const properties = isRecord(schema?.properties) ? schema.properties : {};
  const names = new Set([...listOf(schema?.order), ...Object.keys(properties)]);
  return [...names]
    .filter((name) => Object.hasOwn(properties, name))
    .map((name) => ({
      name,
      schema: isRecord(properties[name]) ? properties[name] : {},
      required: listOf(schema?.required).includes(name),
    }));
}

export function mainType({ type }: Schema): string | undefined {
  return Array.isArray(type) ? type.find((name) => name !== "null") : textOf(type);
}

/** The type of resource that a schema asks for, if it does. */
export function resourceType({ format }: Schema): string | undefined {
  return textOf(format)?.match(/^resource-(.*)$/)?.[1];
}

/** What a form sends: its own fields, with no tick standing for false where a value is needed. */
export function valuesFor(
  schema: Schema | undefined,
  values: Record<string, unknown>,
): Record<string, unknown> {
  return Object.fromEntries(
    propertiesOf(schema).flatMap(({ name, schema: own, required }) => {
      const unticked = required && mainType(own) === "boolean" ? false : undefined;
      const value =
        Object.hasOwn(values, name) && values[name] !== undefined ? values[name] : (own.default ?? unticked);
      return value === undefined ? [] : [[name, value]];
    }),
  );
}
