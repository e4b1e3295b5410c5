// What an app imports from ./wmill. Its declarations are written by server/internal/apps/client.go.
import type { AppJob } from "@/api/schema";
import { askHost } from "./host";

type Call<T> = (args?: unknown) => Promise<T>;

const start = (id: string, args: unknown, reads = false) =>
  // As in onClick={backend.refresh}, where the event is no argument.
  askHost("start", id, JSON.stringify(isEvent(args) ? {} : (args ?? {})), reads);

const isEvent = (value: unknown) => value instanceof Event || "nativeEvent" in Object(value);

/** An object with a function for any name, each of which keeps its identity. */
function byName<T>(make: (id: string) => Call<T>): Record<string, Call<T>> {
  const made = new Map<string, Call<T>>();
  return new Proxy(
    {},
    {
      get(_, id) {
        if (typeof id !== "string" || id === "then") return undefined;
        if (!made.has(id)) made.set(id, make(id));
        return made.get(id);
      },
    },
  );
}

/** For each of `backend`'s functions, the same call made only for its result. */
export const readers = new WeakMap<object, Call<unknown>>();

/** Those of their calls that are under way. */
export const reading = new Set<Promise<unknown>>();

export const backend = byName((id) => {
  const call: Call<unknown> = async (args) => waitJob(await start(id, args));
  readers.set(call, (args) => {
    const result = start(id, args, true).then(waitJob);
    reading.add(result);
    return result.finally(() => reading.delete(result));
  });
  return call;
});

export const backendAsync = byName((id) => (args) => start(id, args));

export async function getJob(id: string) {
  const job = await askHost("job", id, {});
  return { ...job, type: job.completed ? "CompletedJob" : "QueuedJob" };
}

function resultOf({ error, result }: AppJob): unknown {
  if (error) throw Object.assign(new Error(error.message), { name: error.name });
  return result;
}

export async function waitJob(id: string) {
  for (;;) {
    const job = await askHost("job", id, { wait: true });
    if (job.completed) return resultOf(job);
  }
}

export async function streamJob(id: string, onUpdate?: (update: object) => void) {
  let told = "";
  for (let offset = 0; ; ) {
    const job = await askHost("job", id, { stream: true, wait: told !== "", offset });
    const { status, new_result_stream = "" } = job;
    offset = job.stream_offset ?? offset;
    if (new_result_stream || status !== told)
      onUpdate?.({ status, new_result_stream, stream_offset: offset });
    if (job.completed) return resultOf(job);
    told = status;
  }
}
