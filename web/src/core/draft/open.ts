import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Item } from "@/api/schema";
import { lang } from "../lang/client";
import { Checker } from "./checker";
import { Draft, type Unsaved } from "./draft";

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

const backupKey = (id: string) => `headrace.unsaved.${id}`;

function backUp(id: string, unsaved: Unsaved | undefined) {
  try {
    if (unsaved) localStorage.setItem(backupKey(id), JSON.stringify(unsaved));
    else localStorage.removeItem(backupKey(id));
  } catch {
    // Storage is full. The edit is still in memory, and on its way to the server.
  }
}

export function openPipeline(item: Item): OpenPipeline {
  const known = openPipelines.get(item.id);
  if (known) {
    known.draft.receive(item);
    return known;
  }
  const draft = new Draft(
    item,
    {
      get: getPipeline,
      save: (id, body) => unwrap(api.PUT("/api/pipelines/{pipeline}", { ...inPipeline(id), body })),
      backUp: (unsaved) => backUp(item.id, unsaved),
    },
    JSON.parse(localStorage.getItem(backupKey(item.id)) ?? "null") ?? undefined,
  );
  const checker = new Checker(draft, { check: lang.check, findFacts: (text) => findFacts(item.id, text) });
  checker.check();
  openPipelines.set(item.id, { draft, checker });
  return { draft, checker };
}

export function forgetPipeline(id: string) {
  openPipelines.delete(id);
  backUp(id, undefined);
}
