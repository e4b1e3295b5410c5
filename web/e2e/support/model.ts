import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";

interface Reply {
  text: string;
  /** Tool calls, which follow the text. */
  calls?: { name: string; arguments: object }[];
  /** Holds back what follows the text until this settles, and then sends these words too. */
  rest?: Promise<string>;
  /** Refuses the request with this message instead. */
  refusal?: string;
  /** Why the reply ends. With "never" it stays open until the client hangs up. */
  finish?: "stop" | "length" | "never";
}

export const modelKey = "key-of-the-scripted-model";

export const code = (...lines: string[]): Reply => ({ text: ["```python", ...lines, "```"].join("\n") });

export const call = (name: string, given: object): Reply => ({
  text: "",
  calls: [{ name, arguments: given }],
});

export const edit = (...lines: string[]) => call("edit", { code: lines.join("\n") });

/** A reply that stays open after its text, and the function that ends it. */
export function held(reply: Reply): [Reply, (rest?: string) => void] {
  let release: (rest: string) => void;
  const rest = new Promise<string>((resolve) => {
    release = resolve;
  });
  return [{ ...reply, rest }, (words = "") => release(words)];
}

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
    function refuse(status: number, message: string) {
      response.writeHead(status, { "Content-Type": "application/json" });
      response.end(JSON.stringify({ error: { message } }));
    }
    if (request.headers.authorization !== `Bearer ${modelKey}`) return refuse(401, "Incorrect API key");
    const reply = this.#replies.length > 1 ? this.#replies.shift() : this.#replies[0];
    const { text = "", finish = "stop", calls, rest, refusal } = reply ?? {};
    if (refusal) return refuse(400, refusal);
    const send = (chunk: object) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    for (const content of text.split(/(?<=\s)/)) send({ choices: [{ delta: { content } }] });
    if (finish === "never") {
      response.on("close", () => this.hangUps++);
      return;
    }
    if (rest) send({ choices: [{ delta: { content: await rest } }] });
    for (const [index, { name, arguments: given }] of calls?.entries() ?? []) {
      const id = `call_${this.requests.length}_${index}`;
      const tool = { index, id, type: "function", function: { name, arguments: JSON.stringify(given) } };
      send({ choices: [{ delta: { tool_calls: [tool] } }] });
    }
    const tokens = (counted: string) => Math.ceil(counted.length / 4);
    send({ choices: [{ delta: {}, finish_reason: calls ? "tool_calls" : finish }] });
    send({ choices: [], usage: { prompt_tokens: tokens(body), completion_tokens: tokens(text) } });
    response.end("data: [DONE]\n\n");
  }
}
