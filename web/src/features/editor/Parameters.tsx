import { SlidersHorizontal } from "lucide-react";
import { useMemo, useState } from "react";
import type { Parameter, Run } from "@/api/schema";
import { typeLabel } from "@/core/columns";
import { TextField } from "@/ui/Field";
import type { Inputs } from "../results/runs";
import styles from "./Editor.module.css";

/** The values of a pipeline's parameters, starting from those of its last run. An empty one takes its default. */
export function useInputs(params: Parameter[] | undefined, run: Run | null | undefined) {
  const [typed, setTyped] = useState<Inputs>({});
  const last = run?.inputs;
  const inputs = useMemo(() => {
    const values = new Map(Object.entries({ ...last, ...typed }));
    const given = (params ?? []).map(({ name }) => [name, String(values.get(name) ?? "")]);
    return Object.fromEntries(given.filter(([, value]) => value)) as Inputs;
  }, [params, last, typed]);
  const onChange = (name: string, value: string) => setTyped((others) => ({ ...others, [name]: value }));
  return { params, inputs, onChange };
}

export function Parameters({ params, inputs, onChange }: ReturnType<typeof useInputs>) {
  if (!params?.length) return null;
  return (
    <section className={styles.parameters} aria-label="Parameters">
      <span className={styles.caption}>
        <SlidersHorizontal /> Parameters
      </span>
      {params.map((param) => (
        <TextField
          key={param.name}
          inline
          label={param.name}
          placeholder={param.default || `${typeLabel(param.type)}${param.required ? ", required" : ""}`}
          value={inputs[param.name] ?? ""}
          onChange={(value) => onChange(param.name, value)}
        />
      ))}
    </section>
  );
}
