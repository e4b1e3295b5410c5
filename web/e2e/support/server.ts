import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { binary } from "./programs";

/** The built binary, serving a data folder on loopback. */
export class Server {
  url = "";
  signInLink = "";
  #dir: string;
  #process?: ChildProcess;

  constructor(dir: string) {
    this.#dir = dir;
  }

  /** Starts it, on the same port as before if it has run already. */
  async start(variables: Record<string, string> = {}) {
    const address = this.url ? new URL(this.url).host : "127.0.0.1:0";
    // A developer's own model and keys stay out of the tests.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^HEADRACE_|_KEY$/.test(name)),
    );
    const child = spawn(binary, ["serve", "--addr", address, "--dir", this.#dir, "--format", "json"], {
      env: { ...env, HEADRACE_CACHE_DIR: path.join(this.#dir, "cache"), ...variables },
      stdio: ["ignore", "pipe", "inherit"],
    });
    await once(child, "spawn");
    this.#process = child;
    for await (const line of createInterface(child.stdout)) {
      ({ url: this.url, sign_in: this.signInLink } = JSON.parse(line));
      break;
    }
    if (!this.signInLink) throw new Error(`${binary} did not start`);
  }

  async stop() {
    const child = this.#process;
    this.#process = undefined;
    if (child?.kill()) await once(child, "exit");
  }
}
