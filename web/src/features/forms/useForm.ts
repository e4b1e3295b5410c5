import { useEffect, useRef, useState } from "react";
import type { Form, FormField, FormProblem, FormValue } from "@/api/schema";
import { codeOf } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { useEditor } from "../editor/context";
import type { OnChange } from "./context";

export interface LoadedForm extends Form {
  /** The code that it was read from. */
  source: string;
}

/** A step's form. It stays as it was while the code does not parse. */
export function useForm(node: string): { form?: LoadedForm; error?: Error } {
  const { open, version } = useEditor();
  const [loaded, setLoaded] = useState<{ form?: LoadedForm; error?: Error }>({});
  useEffect(() => {
    if (!version?.parses) return;
    const { files } = version;
    let wanted = true;
    lang.form({ files, facts: open.checker.facts, node }).then(
      (form) => wanted && setLoaded({ form: { ...form, source: codeOf(files) } }),
      (error) => wanted && setLoaded(({ form }) => ({ form, error })),
    );
    return () => {
      wanted = false;
    };
  }, [open, version, node]);
  return loaded;
}

const typingPause = 700;

/**
 * A field's value. Once the user has touched it, the value on screen is theirs, however the code spells it,
 * until the code changes in some other way.
 */
export function useField(node: string, field: FormField, source: string) {
  const { draft, checker } = useEditor().open;
  const [own, setOwn] = useState<FormValue>();
  const [refused, setRefused] = useState<FormProblem[]>([]);
  const state = useRef({
    writing: 0,
    timer: 0,
    written: "",
    unsent: undefined as FormValue | undefined,
  }).current;

  async function flush() {
    const value = state.unsent;
    if (!value) return;
    clearTimeout(state.timer);
    state.unsent = undefined;
    state.writing++;
    try {
      await draft.change(async (files) => {
        const filled = await lang.fill({ files, facts: checker.facts, node, field: field.id, value });
        state.written = filled.code;
        setRefused(filled.problems);
        return filled.files;
      });
    } catch (error) {
      state.written = field.code;
      setRefused([{ path: [], severity: "error", message: (error as Error).message }]);
    }
    state.writing--;
  }

  const onChange: OnChange = (value, typing) => {
    setOwn(value);
    state.unsent = value;
    clearTimeout(state.timer);
    if (typing) state.timer = window.setTimeout(flush, typingPause);
    else flush();
  };

  useEffect(() => {
    const settled = !state.unsent && state.writing === 0 && source === codeOf(draft.state.files);
    if (!settled || field.code === state.written) return;
    setOwn(undefined);
    setRefused((problems) => (problems.length ? [] : problems));
  }, [field, source, draft, state]);

  const elsewhere = ({ path }: FormProblem) => !refused.some((other) => other.path.join() === path.join());
  return {
    value: own ?? field.value,
    problems: [...refused, ...field.problems.filter(elsewhere)],
    onChange,
    flush,
  };
}
