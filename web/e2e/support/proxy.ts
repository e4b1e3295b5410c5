import { once } from "node:events";
import { createServer, request as forward, type IncomingMessage } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { pipeline } from "node:stream";

const subPath = "/tools/headrace";

/** A reverse proxy on loopback that serves one server under a sub-path, which it strips, and nothing else. */
export class SubPathProxy {
  url = "";
  /** The port of the server behind it. */
  upstream = 0;
  #server = createServer((request, response) => {
    const path = inner(request);
    if (!path) return response.writeHead(404).end();
    const { method, headers } = request;
    const onward = forward({ host: "127.0.0.1", port: this.upstream, path, method, headers }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      pipeline(answer, response, () => {});
    });
    onward.on("error", () => response.destroy());
    request.pipe(onward);
  }).on("upgrade", (request, socket) => {
    const onward = connect(this.upstream, "127.0.0.1");
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${inner(request)} HTTP/1.1\r\n${headers.join("")}\r\n`);
    pipeline(socket, onward, socket, () => {});
  });

  async start() {
    await once(this.#server.listen(0, "127.0.0.1").unref(), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}${subPath}`;
  }
}

function inner({ url = "" }: IncomingMessage): string | undefined {
  return url.startsWith(`${subPath}/`) ? url.slice(subPath.length) : undefined;
}
