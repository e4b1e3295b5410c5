import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { binary } from "./programs";
import type { SubPathProxy } from "./proxy";

/** The built binary, serving a data folder on loopback. */
export class Server {
  url = "";
  signInLink = "";
  #dir: string;
  #process?: ChildProcess;
  #proxy?: SubPathProxy;
  #port = 0;

  constructor(dir: string, proxy?: SubPathProxy) {
    this.#dir = dir;
    this.#proxy = proxy;
  }

  /** Starts it, on the same port as before if it has run already. */
  async start(variables: Record<string, string> = {}) {
    const address = `127.0.0.1:${this.#port}`;
    // A developer's own model and keys stay out of the tests.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^HEADRACE_|_KEY$/.test(name)),
    );
    const child = spawn(binary, ["serve", "--addr", address, "--dir", this.#dir, "--format", "json"], {
      env: {
        ...env,
        HEADRACE_CACHE_DIR: path.join(this.#dir, "cache"),
        HEADRACE_PUBLIC_URL: this.#proxy?.url,
        ...variables,
      },
      stdio: ["ignore", "pipe", "inherit"],
    });
    await once(child, "spawn");
    this.#process = child;
    for await (const line of createInterface(child.stdout)) {
      ({ url: this.url, sign_in: this.signInLink } = JSON.parse(line));
      break;
    }
    if (!this.signInLink) throw new Error(`${binary} did not start`);
    this.#port = Number(new URL(this.url).port);
    if (this.#proxy) {
      this.#proxy.upstream = this.#port;
      this.url = this.#proxy.url;
    }
  }

  async stop() {
    const child = this.#process;
    this.#process = undefined;
    if (child?.kill()) await once(child, "exit");
  }
}
