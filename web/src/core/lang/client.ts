import { Refused } from "@/api/errors";
import type { paths } from "@/api/schema";
import type { Call, Reply } from "./worker";

const waiting = new Map<number, PromiseWithResolvers<unknown>>();
let worker: Worker | undefined;
let lastId = 0;

function startWorker(): Worker {
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  started.onmessage = ({ data: { id, status, body } }: MessageEvent<Reply>) => {
    if (status === 200) waiting.get(id)?.resolve(JSON.parse(body));
    else waiting.get(id)?.reject(new Refused(status, JSON.parse(body)));
    waiting.delete(id);
  };
  // The next call starts a new worker.
  started.onerror = () => {
    started.terminate();
    worker = undefined;
    for (const call of waiting.values()) call.reject(new Error("The code checker stopped working."));
    waiting.clear();
  };
  return started;
}

/** Starts loading the service, so that it is ready by the time that there is something to check. */
export function preloadLang(): Worker {
  worker ??= startWorker();
  return worker;
}

// Posted at once, so that the worker is busy while the page draws the keystroke.
function call(name: string, request: unknown): Promise<unknown> {
  const reply = Promise.withResolvers();
  waiting.set(++lastId, reply);
  preloadLang().postMessage({
    id: lastId,
    path: `/api/lang/${name}`,
    body: JSON.stringify(request),
  } satisfies Call);
  return reply.promise;
}

// The worker serves the same routes as the server, so the same types describe both.
type Json<T> = T extends { content: { "application/json": infer Body } } ? Body : never;
type Service = {
  [Path in keyof paths as Path extends `/api/lang/${infer Name}` ? Name : never]: paths[Path] extends {
    post: { requestBody: infer Request; responses: { 200: infer Response } };
  }
    ? (body: Json<Request>) => Promise<Json<Response>>
    : never;
};

/** The language service, running in this browser, with a method for each route. It is loaded by the first call. */
export const lang = new Proxy({} as Service, {
  get: (_, name: string) => (request: unknown) => call(name, request),
});
