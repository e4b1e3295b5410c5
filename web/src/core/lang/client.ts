import createClient from "openapi-fetch";
import { unwrap } from "@/api/errors";
import type { paths } from "@/api/schema";
import type { Call, Reply } from "./worker";

const waiting = new Map<number, PromiseWithResolvers<Response>>();
let worker: Worker | undefined;
let lastId = 0;

function startWorker(): Worker {
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  started.onmessage = ({ data: { id, status, body } }: MessageEvent<Reply>) => {
    waiting.get(id)?.resolve(new Response(body, { status }));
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

async function fetchFromWorker(request: Request): Promise<Response> {
  const call: Call = { id: ++lastId, path: new URL(request.url).pathname, body: await request.text() };
  const reply = Promise.withResolvers<Response>();
  waiting.set(call.id, reply);
  worker ??= startWorker();
  worker.postMessage(call);
  return reply.promise;
}

// The worker serves the same routes as the server, so the same types describe both.
const service = createClient<paths>({ fetch: fetchFromWorker });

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
  get: (_, name: string) => (body: unknown) =>
    unwrap(service.POST(`/api/lang/${name}` as "/api/lang/check", { body: body as never })),
});
