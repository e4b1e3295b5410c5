import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { readers } from "../client";
import { messageOf } from "../report";
import type { Props, Row } from "./declared";
import { Notice } from "./layout";

/** What a workflow, a script or a pipeline that writes gives in place of too many rows. */
const standsForRows = (data: unknown) => /rows are not passed on/.test(Object(data).note);

const tooManyRows = "An app gets at most 10,000 rows of a pipeline; filter or group them in the pipeline.";

export function useBackend<T>(runnable: (args: unknown) => Promise<T>, args?: Row | null) {
  const [reloads, setReloads] = useState(0);
  const [answer, setAnswer] = useState<{ to?: string; data?: T; error?: Error }>({});
  const isClients = readers.has(runnable);
  const given = JSON.stringify(args === undefined ? {} : args);
  // Any other function is likely to be made anew by each render.
  const question = `${reloads} ${isClients ? identityOf(runnable) : ""} ${given}`;

  const ask = useEffectEvent(async () => {
    const read = reloads === 0 && readers.get(runnable);
    const data = await (read || runnable)(args ?? {});
    if (standsForRows(data)) throw new Error(tooManyRows);
    return data as T;
  });
  useEffect(() => {
    if (given === "null") return;
    let current = true;
    ask().then(
      (data) => current && setAnswer({ to: question, data }),
      (error) => current && setAnswer({ to: question, error }),
    );
    return () => {
      current = false;
    };
  }, [question, given]);

  const [reload] = useState(() => () => setReloads((count) => count + 1));
  if (args === null) return { loading: false, reload };
  const loading = answer.to !== question;
  return { data: answer.data, error: loading ? undefined : answer.error, loading, reload };
}

const identities = new Map<object, number>();

function identityOf(runnable: object) {
  if (!identities.has(runnable)) identities.set(runnable, identities.size);
  return identities.get(runnable);
}

interface WithRowsProps extends Pick<Props<"Table">, "rows"> {
  height?: number;
  children(rows: Row[]): ReactNode;
}

/** Shows why there are no rows, and dims the last ones while the next are on their way. */
export function WithRows({ rows, height, children }: WithRowsProps) {
  const { data, error, loading } =
    !rows || Array.isArray(rows) ? { data: rows, error: undefined, loading: !rows } : rows;
  if (error) return <Notice tone="danger">{messageOf(error)}</Notice>;
  if (data != null && !Array.isArray(data)) return <Notice tone="danger">These rows are not a list.</Notice>;
  return data?.length ? (
    <div className="kit-rows" aria-busy={loading}>
      {children(data)}
    </div>
  ) : (
    <div className="kit-empty" role="status" style={{ height }}>
      {loading && <span className="kit-spinner" />}
      {loading ? "Loading…" : "No rows"}
    </div>
  );
}
