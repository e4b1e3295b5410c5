import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";

export interface Reply {
  text: string;
  /** Why the reply ends. With "never" it stays open until the client hangs up. */
  finish?: "stop" | "length" | "never";
}

export const modelKey = "key-of-the-scripted-model";

export const code = (...lines: string[]): Reply => ({ text: ["```python", ...lines, "```"].join("\n") });

/** A Chat Completions server on loopback that gives the replies it is told to, in order. */
export class ScriptedModel {
  url = "";
  /** The body of each request. */
  readonly requests: string[] = [];
  hangUps = 0;
  #replies: Reply[] = [];
  #server = createServer((request, response) => this.#answer(request, response));

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** Replaces the script. Its last reply repeats. */
  says(...replies: Reply[]) {
    this.#replies = replies;
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    // Headrace first asks a server what kind it is.
    if (request.method !== "POST") return void response.writeHead(404).end();
    const body = await readText(request);
    this.requests.push(body);
    if (request.headers.authorization !== `Bearer ${modelKey}`) {
      response.writeHead(401, { "Content-Type": "application/json" });
      response.end(JSON.stringify({ error: { message: "Incorrect API key" } }));
      return;
    }
    const { text = "", finish = "stop" } =
      (this.#replies.length > 1 ? this.#replies.shift() : this.#replies[0]) ?? {};
    const send = (chunk: object) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    for (const content of text.split(/(?<=\s)/)) send({ choices: [{ delta: { content } }] });
    if (finish === "never") {
      response.on("close", () => this.hangUps++);
      return;
    }
    const tokens = (counted: string) => Math.ceil(counted.length / 4);
    send({ choices: [{ delta: {}, finish_reason: finish }] });
    send({ choices: [], usage: { prompt_tokens: tokens(body), completion_tokens: tokens(text) } });
    response.end("data: [DONE]\n\n");
  }
}
