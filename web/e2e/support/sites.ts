import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

/** Serves on loopback until it is closed. */
export async function site(answer: RequestListener) {
  const server = createServer(answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** A block of an Anthropic message: how it starts, and then its deltas. */
export type Block = [object, ...object[]];

export function streamMessage(response: ServerResponse, blocks: Block[]) {
  const send = (type: string, data = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  const usage = { input_tokens: 2400, output_tokens: 0 };
  send("message_start", {
    message: { id: "message", type: "message", role: "assistant", content: [], usage },
  });
  blocks.forEach(([content_block, ...deltas], index) => {
    send("content_block_start", { index, content_block });
    for (const delta of deltas) send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
  });
  send("message_delta", { delta: { stop_reason: "end_turn" }, usage: { output_tokens: 85 } });
  send("message_stop");
  response.end();
}
