// Hosts the Go language service. One instance stays resident and serves every call.
import "@/generated/wasm_exec.js";
import moduleUrl from "@/generated/lang.wasm?url";

export interface Call {
  id: number;
  path: string;
  body: string;
}

export interface Reply {
  id: number;
  status: number;
  body: string;
}

interface Service {
  handleRequest(request: Pick<Request, "url" | "method" | "headers" | "body">): Promise<Response>;
}

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance, context: { binding: object }): Promise<void>;
}

async function start(): Promise<Service> {
  const go = new Go();
  const binding = {};
  const ready = Promise.withResolvers<void>();
  const imports = { ...go.importObject, workers: { ready: ready.resolve } };
  const response = await fetch(moduleUrl);
  // Streaming is quicker, but needs a type that not every static host gives.
  const { instance } =
    response.headers.get("Content-Type") === "application/wasm"
      ? await WebAssembly.instantiateStreaming(response, imports)
      : await WebAssembly.instantiate(await response.arrayBuffer(), imports);
  go.run(instance, { binding }).then(() => reportError(new Error("the language service exited")));
  await ready.promise;
  return binding as Service;
}

const service = start();

async function answer(path: string, body: string) {
  // Not a Request, whose body Firefox does not expose.
  const request = { url: path, method: "POST", headers: new Headers(), body: new Response(body).body };
  return (await service).handleRequest(request);
}

async function serve({ id, path, body }: Call) {
  const response = await answer(path, body);
  postMessage({ id, status: response.status, body: await response.text() } satisfies Reply);
}

// A browser compiles each function when it is first called, which this has done while the page loads.
const warmUp = `import flowfile as ff
t = ff.from_dict({"a": [1]}).with_columns((ff.col("a") * 2).alias("b")).filter(ff.col("b") > 1).sort("b")`;

// One call at a time, or a quick answer could be left waiting to be sent while the next is worked out.
let served: Promise<unknown> = answer(
  "/api/lang/check",
  JSON.stringify({ files: { "pipeline.py": warmUp } }),
);
addEventListener("message", ({ data }: MessageEvent<Call>) => {
  served = served.then(() => serve(data)).catch(reportError);
});
