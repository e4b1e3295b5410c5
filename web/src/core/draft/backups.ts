import { ownKey } from "@/api/client";
import type { Item } from "@/api/schema";
import { Draft, type DraftHost, type Unsaved } from "./draft";

const prefixOf = (id: string) => ownKey(`headrace.unsaved.${id}`);

function backupKeys(id: string): string[] {
  return Object.keys(localStorage).filter((key) => key.split(" ")[0] === prefixOf(id));
}

/** Each draft has a key of its own, so that two tabs that are offline keep the edits of both. */
function backedUpDraft(item: Item, host: Omit<DraftHost, "backUp">, inherited?: string): Draft {
  const key = `${prefixOf(item.id)} ${crypto.getRandomValues(new Uint32Array(2)).join("")}`;
  function backUp(unsaved: Unsaved | undefined) {
    try {
      if (unsaved) localStorage.setItem(key, JSON.stringify(unsaved));
      else localStorage.removeItem(key);
      if (inherited) localStorage.removeItem(inherited);
    } catch {
      // Storage is full. The edit is still in memory, and on its way to being saved.
    }
  }
  const unsaved = inherited && JSON.parse(localStorage.getItem(inherited) ?? "null");
  return new Draft(item, { ...host, backUp }, unsaved ?? undefined);
}

/** Opens a draft with the edits that an earlier page left unsaved. Those of any other page are saved unseen. */
export function restoreDraft(item: Item, host: Omit<DraftHost, "backUp">): Draft {
  const [first, ...others] = backupKeys(item.id);
  for (const key of others) backedUpDraft(item, host, key);
  return backedUpDraft(item, host, first);
}

export function dropBackups(id: string) {
  for (const key of backupKeys(id)) localStorage.removeItem(key);
}
