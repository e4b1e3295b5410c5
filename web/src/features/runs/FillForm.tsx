import { useState } from "react";
import { api } from "@/api/client";
import type { FilledForm } from "@/api/schema";
import { SentenceField } from "../assists/SentenceField";
import { losslessly, unwrapLosslessly } from "../values/json";
import { propertiesOf, type Schema, textOf, valuesFor } from "../values/schema";
import type { Test } from "./useTest";

const list = new Intl.ListFormat("en");

/** Fills in the fields that a sentence speaks of, and leaves the others as they are. */
export default function FillForm({
  test: { draft, inputs, setInputs },
  schema,
}: {
  test: Test;
  schema?: Schema;
}) {
  const [filled, setFilled] = useState<string[]>();

  async function fill(request: string, signal: AbortSignal) {
    await draft.save();
    const { timeZone: timezone } = Intl.DateTimeFormat().resolvedOptions();
    const body = { item: draft.id, deployed: draft.state.item.read_only, request, timezone };
    const answer = await unwrapLosslessly<FilledForm>(
      api.POST("/api/assists/form", { body, signal, ...losslessly }),
    );
    setInputs((typed) => ({ ...typed, ...answer.inputs }));
    setFilled(Object.keys(answer.inputs));
  }

  function outcome(names: string[]) {
    const [fields, values] = [propertiesOf(schema), valuesFor(schema, inputs)];
    const titles = (some: typeof fields) =>
      list.format(some.map(({ name, schema }) => textOf(schema.title) ?? name));
    const missing = titles(fields.filter(({ name, required }) => required && !(name in values)));
    const rest = missing ? `Still needed: ${missing}.` : "Check it before you run it.";
    return `Filled in ${titles(fields.filter(({ name }) => names.includes(name)))}. ${rest}`;
  }

  return (
    <SentenceField
      label="Fill in the form with AI"
      placeholder="Describe the run, to fill in the form…"
      assist="form"
      onAsk={fill}
      note={
        filled ? outcome(filled) : "The model sees the fields and the names of resources, not their values."
      }
    />
  );
}
