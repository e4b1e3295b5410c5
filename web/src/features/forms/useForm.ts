import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Form, FormField, FormProblem, FormValue } from "@/api/schema";
import { codeOf } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { toast } from "@/ui/Toasts";
import { useEditor } from "../editor/context";
import { foundIn } from "../files/queries";
import type { OnChange } from "./context";
import { unwrittenOf } from "./unwritten";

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
  const [unwritten] = useState(() => unwrittenOf(draft.id, node, field.id));
  const [own, setOwn] = useState<FormValue>();
  const [refused, setRefused] = useState<FormProblem[]>([]);
  const state = useRef({
    writing: 0,
    timer: 0,
    written: "",
    done: Promise.resolve(),
    unsent: undefined as FormValue | undefined,
  }).current;

  function flush() {
    const value = state.unsent;
    clearTimeout(state.timer);
    state.unsent = undefined;
    if (value) state.done = write(value);
  }

  async function write(value: FormValue) {
    state.writing++;
    try {
      await draft.change(async (files) => {
        const found = field.control.kind === "file" ? await foundIn(value.text) : undefined;
        const filled = await lang.fill({ files, facts: checker.facts, node, field: field.id, value, found });
        const left = state.unsent ?? (filled.problems.length > 0 ? value : undefined);
        unwritten.set(left && { value: left, code: filled.code });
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
    if (!typing) return flush();
    unwritten.set({ value, code: field.code }); // the page may close before the pause ends
    state.timer = window.setTimeout(flush, typingPause);
  };

  const reopen = useEffectEvent(() => {
    const kept = unwritten.get();
    if (kept?.code === field.code) onChange(kept.value);
    else unwritten.set(undefined);
  });
  const flushLatest = useEffectEvent(flush);
  const leave = useEffectEvent(async () => {
    flush();
    await state.done;
    if (!unwritten.get()) return;
    toast("warning", `“${field.control.label}” has a mistake, so what you typed is kept but not used.`);
  });
  useEffect(() => {
    const beforeSave = () => flushLatest();
    reopen();
    draft.beforeSave.add(beforeSave);
    return () => {
      draft.beforeSave.delete(beforeSave);
      leave();
    };
  }, [draft]);

  useEffect(() => {
    const settled = !state.unsent && state.writing === 0 && source === codeOf(draft.state.files);
    if (!settled || field.code === state.written) return;
    unwritten.set(undefined);
    setOwn(undefined);
    setRefused((problems) => (problems.length ? [] : problems));
  }, [field, source, draft, state, unwritten]);

  const elsewhere = ({ path }: FormProblem) => !refused.some((other) => other.path.join() === path.join());
  return {
    value: own ?? field.value,
    problems: [...refused, ...field.problems.filter(elsewhere)],
    onChange,
    flush,
  };
}
