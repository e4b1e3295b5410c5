// Usage: node browser.mjs DIR, where DIR holds app.wasm, wasm_exec.js and requests.json.
// Sends every request at once to one instance, as the page's worker may, and prints the replies.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInThisContext } from "node:vm";

const read = (name) => readFileSync(join(process.argv[2], name));
runInThisContext(read("wasm_exec.js").toString());

const go = new Go();
const binding = {};
await new Promise((ready, fail) => {
  WebAssembly.instantiate(read("app.wasm"), { ...go.importObject, workers: { ready } })
    .then(({ instance }) => go.run(instance, { binding }))
    .catch(fail);
});

const replies = JSON.parse(read("requests.json")).map(async ({ url, body }) => {
  const reply = await binding.handleRequest({
    url,
    method: "POST",
    headers: new Headers(),
    body: new Response(body).body,
  });
  return { status: reply.status, body: await reply.text() };
});
console.log(JSON.stringify(await Promise.all(replies)));
