import { openAsBlob } from "node:fs";
import path from "node:path";
import type { Page } from "@playwright/test";
import type { CheckResponse } from "../../src/api/schema";
import type { Server } from "./server";

/** The server's API, for setting things up behind the page's back. */
export class Api {
  #url: string;
  #cookie: string;

  /** Signs in without loading the page, so that the browser's caches stay empty. */
  static async signIn(page: Page, server: Server) {
    await page.request.get(server.signInLink, { maxRedirects: 0 });
    return Api.beside(page, server);
  }

  /** Shares the login of a page that is open, which signing in again would end. */
  static async beside(page: Page, server: Server) {
    const cookies = await page.context().cookies();
    return new Api(server.url, cookies.map(({ name, value }) => `${name}=${value}`).join("; "));
  }

  constructor(url: string, cookie: string) {
    this.#url = url;
    this.#cookie = cookie;
  }

  async upload(file: string) {
    await this.send("POST", `files?name=${path.basename(file)}`, await openAsBlob(file));
  }

  /** Makes a pipeline whose facts are known. */
  async create(text: string) {
    const { id, version } = await this.send("POST", "pipelines", {});
    await this.send("PUT", `pipelines/${id}`, { base: version, after: { "pipeline.py": text } });
    const { facts } = await this.send("POST", `pipelines/${id}/facts`, { text });
    const { files } = await this.send("GET", `pipelines/${id}`);
    const { graph }: CheckResponse = await this.send("POST", "lang/check", { files, facts });
    return { facts, files, graph, url: `${this.#url}/#/pipelines/${id}` };
  }

  /** Deploys a pipeline's code at a path, as a push by someone else would. */
  async deploy(path: string, text: string) {
    await this.send("POST", "deployed", {
      items: [{ kind: "pipeline", path, files: { "pipeline.py": text } }],
    });
  }

  async send(method: string, route: string, body?: Blob | object) {
    const type = body instanceof Blob ? "application/octet-stream" : "application/json";
    const response = await fetch(`${this.#url}/api/${route}`, {
      method,
      headers: { cookie: this.#cookie, origin: this.#url, "content-type": type },
      body: body instanceof Blob ? body : JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
    return response.status === 204 ? undefined : response.json();
  }
}
