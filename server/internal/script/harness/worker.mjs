// Runs the jobs that the server sends, one JSON line each. worker.go describes the exchange.
import { readSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [requests, secret] = process.argv.splice(2);
const home = process.cwd();
const { parse, stringify } = JSON;
Error.stackTraceLimit = 40; // to reach the script from deep in a package
const pause = new Int32Array(new SharedArrayBuffer(4));

// Output is written at once, so that a job's log is complete when its reply follows.
function writeAll(data) {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(1, bytes, done);
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
      Atomics.wait(pause, 0, 0, 1);
    }
  }
}
for (const stream of [process.stdout, process.stderr]) {
  stream.write = (data, ...rest) => {
    writeAll(data);
    if (typeof rest.at(-1) === "function") queueMicrotask(rest.at(-1));
    return true;
  };
}

const buffer = Buffer.alloc(1 << 16);
function readRequest() {
  const parts = [];
  do {
    const size = readSync(Number(requests), buffer);
    if (size === 0) process.exit(0);
    parts.push(Buffer.from(buffer.subarray(0, size)));
  } while (parts.at(-1).at(-1) !== 10);
  return Buffer.concat(parts).toString();
}

// An integer that a number cannot hold is a bigint. It crosses JSON as text that starts with the secret.
function decode(text) {
  if (!/\d{16}/.test(text)) return parse(text);
  const quoted = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) =>
    /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${secret}${token}"` : token,
  );
  return parse(quoted, (_, value) =>
    typeof value === "string" && value.startsWith(secret) ? BigInt(value.slice(secret.length)) : value,
  );
}

const isGenerator = (value) =>
  typeof value?.next === "function" && /Generator$/.test(value[Symbol.toStringTag]);

function encode(result) {
  const text = stringify(result, function (key, value) {
    const original = this[key];
    if (typeof original === "bigint") return secret + original;
    if (original instanceof Uint8Array) return Buffer.from(original).toString("base64");
    if (original instanceof ArrayBuffer) return Buffer.from(original).toString("base64");
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Set || ArrayBuffer.isView(value) || isGenerator(value)) return [...value];
    return value instanceof Error ? { ...value, name: value.name, message: value.message } : value;
  });
  return text?.replace(new RegExp(`"${secret}(-?\\d+)"`, "g"), "$1") ?? "null";
}

function revive(value, schema) {
  if (value === null || value === undefined || !schema) return value;
  if (schema.format === "date-time") return new Date(value);
  if (schema.type === "number" && typeof value === "bigint" && (value >= 2n ** 64n || value < -(2n ** 63n)))
    return Number(value);
  if (schema.type === "integer") return BigInt(value);
  if (schema.contentEncoding === "base64" && schema.originalType === "bytes")
    return Buffer.from(value, "base64");
  if (Array.isArray(value)) return value.map((item) => revive(item, schema.items));
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    if (typeof value === "object" && name in value) value[name] = revive(value[name], field);
  }
  return value;
}

const base = { ...process.env };
function setEnvironment(added) {
  const wanted = { ...base, ...added };
  for (const name of Object.keys(process.env)) if (!(name in wanted)) delete process.env[name];
  for (const name in wanted) if (process.env[name] !== wanted[name]) process.env[name] = wanted[name];
}

async function call(request) {
  const program = await import(pathToFileURL(join(home, "code", request.file)));
  // Windmill's client remembers the token that it was loaded with.
  program.packages["windmill-client"]?.setClient?.();
  // The script runs from its first line, so that nothing is left of the job before.
  const script = await program.start();
  const entry = script[request.entry] ?? (script.default?.name === request.entry && script.default);
  if (typeof entry !== "function") throw new TypeError(`the script exports no function ${request.entry}`);
  const args = program.params.map(({ name, schema, hasDefault }) => {
    const value = Object.hasOwn(request.args, name) ? request.args[name] : undefined;
    return value === null && hasDefault ? undefined : revive(value, schema);
  });
  const result = await entry(...args);
  if (!isGenerator(result)) return encode(result);
  const items = [];
  for await (const item of result) items.push(item);
  return encode(items);
}

function describe(error) {
  const message = typeof error === "object" ? (error?.message ?? encode(error)) : error;
  const cause = error?.cause instanceof Error ? `\nCaused by ${error.cause.stack ?? error.cause}` : "";
  return stringify({
    name: String(error?.name ?? "Error"),
    message: String(message),
    stack: `${error?.stack ?? ""}${cause}`,
  });
}

let fail;
process.on("uncaughtException", (error) => fail(error));
process.on("unhandledRejection", (error) => fail(error));
process.on("beforeExit", () => fail(new Error("the script waits for a promise that nothing will settle")));

for (;;) {
  const request = decode(readRequest());
  setEnvironment(request.env);
  process.chdir(join(home, "job"));
  let [kind, reply] = await new Promise((resolve, reject) => {
    fail = reject;
    // A turn of the event loop first, in which connections that closed meanwhile are noticed.
    setImmediate(() => call(request).then(resolve, reject));
  }).then(
    (result) => ["R", result],
    (error) => ["E", describe(error)],
  );
  if (Buffer.byteLength(reply) > 4000) {
    writeFileSync(join(home, "reply"), reply);
    reply = "";
  }
  writeAll(`\x1e${secret}${kind}${reply}\n`);
}
