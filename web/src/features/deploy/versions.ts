import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { FileDiff } from "@/api/schema";
import type { Files } from "@/core/draft/files";

export interface Entry {
  number: number;
  name: string;
  author: string;
  time: string;
  summary: string;
  problems?: string[];
}

interface Shelf {
  list(item: string, cursor: string): Promise<{ entries: Entry[]; next?: string }>;
  get(item: string, number: number): Promise<{ files: Files; previous?: Files; diff?: FileDiff[] }>;
}

/** The two histories of an item: what was deployed, and what this user saved. */
export const shelves: Record<"releases" | "saves", Shelf> = {
  releases: {
    async list(item, cursor) {
      const { releases, next } = await unwrap(
        api.GET("/api/items/{item}/releases", { params: { path: { item }, query: { cursor } } }),
      );
      const entries = releases.map(({ number, deployed_by, deployed, message, changes, problems }) => ({
        number,
        name: `v${number}`,
        author: deployed_by,
        time: deployed,
        summary: message ?? changes ?? "",
        problems,
      }));
      return { entries, next };
    },
    get: (item, release) =>
      unwrap(api.GET("/api/items/{item}/releases/{release}", { params: { path: { item, release } } })),
  },
  saves: {
    async list(item, cursor) {
      const query = { before: Number(cursor) };
      const { versions, more } = await unwrap(
        api.GET("/api/items/{item}/versions", { params: { path: { item }, query } }),
      );
      const entries = versions.map(({ version, author, saved, summary, origin }) => ({
        number: version,
        name: `Version ${version}`,
        author,
        time: saved,
        summary: origin === "deploy" ? "deployed" : summary,
      }));
      return { entries, next: more ? String(versions.at(-1)?.version) : undefined };
    },
    get: (item, version) =>
      unwrap(api.GET("/api/items/{item}/versions/{version}", { params: { path: { item, version } } })),
  },
};
