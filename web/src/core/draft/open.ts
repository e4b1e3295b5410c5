import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Item } from "@/api/schema";
import { lang } from "../lang/client";
import { dropBackups, restoreDraft } from "./backups";
import { Checker } from "./checker";
import type { Draft } from "./draft";

export interface OpenPipeline {
  draft: Draft;
  checker: Checker;
}

/** Drafts outlive their editors, so that one left while offline still gets saved. */
export const openPipelines = new Map<string, OpenPipeline>();

export const inPipeline = (pipeline: string) => ({ params: { path: { pipeline } } });

export const getPipeline = (id: string) => unwrap(api.GET("/api/pipelines/{pipeline}", inPipeline(id)));

async function findFacts(id: string, text: string) {
  return (await unwrap(api.POST("/api/pipelines/{pipeline}/facts", { ...inPipeline(id), body: { text } })))
    .facts;
}

export function openPipeline(item: Item): OpenPipeline {
  const known = openPipelines.get(item.id);
  if (known) {
    known.draft.receive(item);
    return known;
  }
  const draft = restoreDraft(item, {
    get: getPipeline,
    save: (id, body) => unwrap(api.PUT("/api/pipelines/{pipeline}", { ...inPipeline(id), body })),
  });
  const checker = new Checker(draft, { check: lang.check, findFacts: (text) => findFacts(item.id, text) });
  checker.check();
  openPipelines.set(item.id, { draft, checker });
  return { draft, checker };
}

export function forgetPipeline(id: string) {
  openPipelines.delete(id);
  dropBackups(id);
}
