import type { Item, Save } from "@/api/schema";
import { lang } from "../lang/client";
import { restoreDraft } from "./backups";
import { Checker } from "./checker";
import type { Draft } from "./draft";
import { codeOf, type Files } from "./files";
import type { OpenPipeline } from "./open";

/** A pipeline as the static page keeps it. */
export type Kept = Pick<Item, "path" | "files" | "facts">;

const storageKey = "headrace.lite";
const mostUndos = 200;
/** Typing that goes on within this time is one undo step. */
const typingBurst = 2000;

/** The static page's one pipeline. It is kept in local storage, and its undo history in memory. */
export class LocalPipeline implements OpenPipeline {
  readonly draft: Draft;
  readonly checker: Checker;
  #kept: Kept & { version: number };
  #history = { undo: [] as Kept[], redo: [] as Kept[] };
  #typedAt = 0;
  #onConflict: () => void;

  constructor(first: Kept, onConflict: () => void) {
    this.#onConflict = onConflict;
    this.#kept = JSON.parse(localStorage.getItem(storageKey) ?? "null") ?? { ...first, version: 1 };
    this.draft = restoreDraft(this.#item, {
      get: async () => this.#item,
      save: (_, save) => this.#save(save),
    });
    this.checker = new Checker(this.draft, { check: lang.check, findFacts: async () => this.#kept.facts });
    this.checker.check();
    addEventListener("storage", ({ key }) => key === storageKey && this.#catchUp() && this.#show());
  }

  /** Puts another pipeline in this one's place, as an undo step. */
  async replace(next: Kept) {
    await this.#settle();
    this.#advance(next);
    this.#show();
  }

  async travel(direction: "undo" | "redo") {
    await this.#settle();
    const [left, reached] = [this.#kept, this.#history[direction].at(-1)];
    if (!reached) return;
    this.#write(reached);
    this.#history[direction].pop();
    this.#history[direction === "undo" ? "redo" : "undo"].push(left);
    this.#show();
  }

  get #item(): Item {
    const { undo, redo } = this.#history;
    const summary = { id: "lite", kind: "pipeline", updated: "", code_version: this.#kept.version } as const;
    return { ...summary, ...this.#kept, can_undo: undo.length > 0, can_redo: redo.length > 0 };
  }

  async #settle() {
    await this.draft.save();
    this.#typedAt = 0;
  }

  #show() {
    this.draft.receive(this.#item);
    this.checker.refreshFacts();
  }

  /** Takes what another tab has stored, if anything. */
  #catchUp(): boolean {
    const stored = JSON.parse(localStorage.getItem(storageKey) ?? "null");
    if (!(stored?.version > this.#kept.version)) return false;
    this.#remember(this.#kept);
    this.#kept = stored;
    this.#typedAt = 0;
    return true;
  }

  async #save({ base, before = {}, after, typing }: Save): Promise<Item> {
    this.#catchUp();
    const files = base === this.#kept.version ? after : await this.#merged(before, after);
    const next = { ...this.#kept, files };
    if (typing && Date.now() - this.#typedAt < typingBurst) this.#write(next);
    else this.#advance(next);
    this.#typedAt = typing ? Date.now() : 0;
    return this.#item;
  }

  /** If the two cannot be merged the later edit stands, with the other one undo away. */
  async #merged(base: Files, theirs: Files): Promise<Files> {
    const { files: ours, facts } = this.#kept;
    if (codeOf(base) === codeOf(ours)) return theirs;
    const { files } = await lang.merge({ base, ours, theirs, facts });
    if (!files) this.#onConflict();
    return files ?? theirs;
  }

  #advance(next: Kept) {
    const left = this.#kept;
    this.#write(next);
    this.#remember(left);
  }

  #remember(left: Kept) {
    this.#history = { undo: [...this.#history.undo, left].slice(-mostUndos), redo: [] };
  }

  #write({ path, files, facts }: Kept) {
    const next = { path, files, facts, version: this.#kept.version + 1 };
    try {
      localStorage.setItem(storageKey, JSON.stringify(next));
    } catch (cause) {
      throw new Error("This browser's storage has no room for the pipeline.", { cause });
    }
    this.#kept = next;
  }
}
