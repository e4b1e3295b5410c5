// Usage: node cloudflare.mjs DIR, where DIR holds the built Worker and requests.json.
// Serves the Worker in workerd, on loopback, and prints its replies.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";

const require = createRequire(new URL("../../web/", import.meta.url));
const { Miniflare } = require("miniflare");
const config = require("../wasm/cloudflare/wrangler.json");
const dir = process.argv[2];

const workerd = new Miniflare({
  host: "127.0.0.1",
  port: 0,
  cf: false, // or it would fetch sample request data from Cloudflare
  telemetry: { enabled: false },
  compatibilityDate: config.compatibility_date,
  scriptPath: join(dir, basename(config.main)),
  modules: true,
  modulesRoot: dir,
  modulesRules: [
    { type: "ESModule", include: ["**/*.js", "**/*.mjs"] },
    { type: "CompiledWasm", include: ["**/*.wasm"] },
  ],
});

try {
  const address = await workerd.ready;
  const replies = [];
  for (const { url, body } of JSON.parse(readFileSync(join(dir, "requests.json")))) {
    const reply = await fetch(new URL(url, address), { method: "POST", body });
    replies.push({ status: reply.status, body: await reply.text() });
  }
  console.log(JSON.stringify(replies));
} finally {
  await workerd.dispose();
}
