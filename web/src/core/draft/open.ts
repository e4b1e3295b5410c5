import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import type { Item } from "@/api/schema";
import { lang } from "../lang/client";
import { Checker } from "./checker";
import type { Draft } from "./draft";
import { openDraft } from "./drafts";

export interface OpenPipeline {
  draft: Draft;
  checker: Checker;
}

export const openPipelines = new Map<string, OpenPipeline>();

export const inPipeline = (pipeline: string) => ({ params: { path: { pipeline } } });

async function findFacts(id: string, text: string) {
  return (await unwrap(api.POST("/api/pipelines/{pipeline}/facts", { ...inPipeline(id), body: { text } })))
    .facts;
}

export function openPipeline(item: Item): OpenPipeline {
  const draft = openDraft(item);
  const known = openPipelines.get(item.id);
  if (known) return known;
  const checker = new Checker(draft, {
    check: lang.check,
    // Finding facts checks a text that need not be saved, which takes the right to edit.
    findFacts: async (text) => (item.read_only ? item.facts : findFacts(item.id, text)),
  });
  checker.check();
  openPipelines.set(item.id, { draft, checker });
  return { draft, checker };
}

onEvent("item_deleted", ({ id }) => openPipelines.delete(id));
