import { type ChangeEvent, type ReactNode, type SubmitEvent, useId, useState } from "react";
import { messageOf } from "../report";
import type { Props, Row } from "./declared";
import { Notice } from "./layout";

/** Follows a handler that may be async. */
function useProgress() {
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  async function follow(act: () => unknown) {
    if (state.busy) return;
    try {
      const outcome = act();
      setState({ busy: outcome instanceof Promise });
      await outcome;
      setState({});
    } catch (error) {
      console.error(error);
      setState({ error: messageOf(error) });
    }
  }
  return { ...state, follow };
}

function Pressable({ busy, children, ...props }: { busy?: boolean; children?: ReactNode } & Row) {
  return (
    <button type="button" className="kit-button" aria-disabled={busy || undefined} {...props}>
      {busy && <span className="kit-spinner" />}
      {children}
    </button>
  );
}

export function Button({ onClick, variant, ...props }: Props<"Button">) {
  const { busy, error, follow } = useProgress();
  return (
    <>
      <Pressable {...props} busy={busy} data-variant={variant} onClick={() => follow(() => onClick?.())} />
      {error !== undefined && <Notice tone="danger">{error}</Notice>}
    </>
  );
}

function readField(field: HTMLInputElement | HTMLSelectElement): unknown {
  if (field instanceof HTMLSelectElement)
    return field.selectedOptions[0]?.dataset.number ? Number(field.value) : field.value;
  if (field.type === "number") return field.value === "" ? undefined : field.valueAsNumber;
  return field.type === "checkbox" ? field.checked : field.value;
}

export function Form({ onSubmit, submit = "Submit", children }: Props<"Form">) {
  const { busy, error, follow } = useProgress();
  function send(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const fields = [...form.querySelectorAll<HTMLInputElement>("[name]:not([type=radio]:not(:checked))")];
    follow(async () => {
      await onSubmit(Object.fromEntries(fields.map((field) => [field.name, readField(field)])));
      form.reset();
    });
  }
  return (
    <form className="kit-form" onSubmit={send}>
      {children}
      {error !== undefined && <Notice tone="danger">{error}</Notice>}
      <Pressable type="submit" busy={busy} data-variant="primary">
        {submit}
      </Pressable>
    </form>
  );
}

function Labelled({ label, children }: { label: string; children(id: string): ReactNode }) {
  const id = useId();
  return (
    <div className="kit-field">
      <label htmlFor={id}>{label}</label>
      {children(id)}
    </div>
  );
}

/** Hands on a field's value in place of its event. */
const changing = (onChange?: (value: never) => void) => (event: ChangeEvent<HTMLElement>) =>
  onChange?.(readField(event.target as HTMLInputElement) as never);

export function TextField({ label, onChange, ...props }: Props<"TextField">) {
  const Tag = props.rows ? "textarea" : "input";
  return (
    <Labelled label={label}>{(id) => <Tag {...props} id={id} onChange={changing(onChange)} />}</Labelled>
  );
}

export function NumberField({ label, onChange, ...props }: Props<"NumberField">) {
  const shown = "value" in props && { value: props.value ?? "" };
  return (
    <Labelled label={label}>
      {(id) => <input step="any" {...props} {...shown} id={id} type="number" onChange={changing(onChange)} />}
    </Labelled>
  );
}

export function Select({ label, onChange, options = [], all, ...props }: Props<"Select">) {
  const choices = new Map<string | number, string>(all === undefined ? [] : [["", all]]);
  for (const option of options) {
    if (typeof option !== "object") choices.set(option, choices.get(option) ?? String(option));
    else if (option) choices.set(option.value, option.label);
  }
  // Otherwise the first choice would show, while the app goes by another value.
  const chosen = props.value;
  if (chosen != null && ![...choices.keys()].some((value) => `${value}` === `${chosen}`))
    choices.set(chosen, String(chosen));
  return (
    <Labelled label={label}>
      {(id) => (
        <select {...props} id={id} onChange={changing(onChange)}>
          {[...choices].map(([value, text]) => (
            <option key={value} value={value} data-number={typeof value === "number" || undefined}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

export function Checkbox({ label, value, defaultValue, onChange, ...props }: Props<"Checkbox">) {
  return (
    <label className="kit-check">
      <input
        checked={value}
        defaultChecked={defaultValue}
        {...props}
        type="checkbox"
        onChange={changing(onChange)}
      />
      {label}
    </label>
  );
}
