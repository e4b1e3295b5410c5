import type { ReactNode, Ref } from "react";
import { Form } from "@/ui/Form";
import { type Schema, valuesFor } from "./schema";
import { Properties } from "./ValueField";
import styles from "./Values.module.css";

export type Values = Record<string, unknown>;

interface Props {
  label: string;
  schema: Schema | undefined;
  values: Values;
  onChange(values: Values): void;
  /** Gets what is filled in, with the defaults, once all of it is valid. */
  onSubmit(values: Values): void;
  /** Leaves out the choice of variables and resources. */
  plain?: boolean;
  ref?: Ref<HTMLFormElement>;
  /** Follows the fields, as a submit button does. */
  children?: ReactNode;
}

/** A form for the object that a JSON Schema describes. Send its values `losslessly`. */
export function SchemaForm({ label, schema, values, onChange, onSubmit, plain, ref, children }: Props) {
  return (
    <Form
      ref={ref}
      aria-label={label}
      className={styles.form}
      onSubmit={() => onSubmit(valuesFor(schema, values))}
    >
      <Properties schema={schema} values={values} onChange={onChange} plain={plain} />
      {children}
    </Form>
  );
}
