import { createStore, type StoreApi } from "zustand/vanilla";
import { isTemporary, Refused } from "@/api/errors";
import type { Item, Save, Summary } from "@/api/schema";
import { type Files, sameContent, sameFiles, withCode, withLayout } from "./files";

interface DraftState {
  /** The latest version that the server is known to have. */
  item: Item;
  /** What is on screen. */
  files: Files;
  /** The latest edit was typed here. */
  typing?: boolean;
  sync: "saved" | "saving" | "offline" | "refused";
  /** Why the last save was refused. If it met a conflict, also the edit and the item that now holds it. */
  refusal?: { message: string; copy?: Summary; edit?: { before: Files; after: Files } };
}

/** Edits that the server has not confirmed. */
export interface Unsaved {
  base: number;
  before: Files;
  /** A save that may or may not have arrived. It is sent again as it was, which is harmless. */
  sent?: Files;
  files: Files;
  typing: boolean;
}

export interface DraftHost {
  get(id: string): Promise<Item>;
  save(id: string, save: Save): Promise<Item>;
  /** Keeps edits in the browser, through a reload. */
  backUp(unsaved: Unsaved | undefined): void;
}

const typingDelay = 500;
const retryDelay = 2000;
/** A connection that is lost may also hang, instead of failing. */
const patience = 1000;

function withinPatience(saving: Promise<void>) {
  return Promise.race([saving.catch(() => {}), new Promise((resolve) => setTimeout(resolve, patience))]);
}

/** One item as it is being edited. It saves itself, and keeps its edits until they are saved. */
export class Draft {
  readonly id: string;
  readonly store: StoreApi<DraftState>;
  #host: DraftHost;
  #unsaved?: Unsaved;
  #saving?: Promise<void>;
  /** The last structured edit that is under way, which the next one waits for. */
  #changing?: Promise<void>;
  /** Each makes the edit that a field is holding back until typing pauses. */
  readonly beforeSave = new Set<() => void>();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(item: Item, host: DraftHost, unsaved?: Unsaved) {
    this.id = item.id;
    this.#host = host;
    this.#unsaved = unsaved;
    this.store = createStore<DraftState>(() => ({
      item,
      files: unsaved?.files ?? item.files,
      sync: unsaved ? "saving" : "saved",
    }));
    if (unsaved) this.#saveIn(0);
  }

  get state(): DraftState {
    return this.store.getState();
  }

  type(code: string) {
    this.typeFiles(withCode(this.state.files, code));
  }

  /** Makes an edit that joins the undo step of the typing just before it. */
  typeFiles(files: Files) {
    this.#edit(files, true);
    this.#saveIn(typingDelay);
  }

  /** Makes a structured edit after those that were asked for earlier. Unless it is typing, it is an undo step of its own. */
  change(edit: (files: Files) => Promise<Files>, { typing = false } = {}): Promise<void> {
    const make = () => this.#change(edit, typing);
    const made = this.#changing ? this.#changing.then(make) : make();
    const over = made
      .catch(() => {})
      .then(() => {
        if (this.#changing === over) this.#changing = undefined;
      });
    this.#changing = over;
    return made;
  }

  async #change(edit: (files: Files) => Promise<Files>, typing: boolean) {
    // Earlier edits are saved first, to keep them out of this step. A server that is away does not hold it up.
    if (!typing && this.state.sync !== "offline") await withinPatience(this.#saveNow());
    let before: Files;
    let after: Files;
    do {
      before = this.state.files;
      after = await edit(before);
    } while (!sameContent(before, this.state.files));
    if (sameFiles(before, after)) return;
    this.#edit(after, typing);
    this.#saveIn(typing ? typingDelay : 0);
  }

  /** Takes the step ids that checking carried over to the files. That is no edit. */
  carry(checked: Files, layout: string) {
    if (checked !== this.state.files) return;
    const files = withLayout(checked, layout);
    if (this.#unsaved?.files === checked && this.#unsaved.sent !== checked) this.#unsaved.files = files;
    this.store.setState({ files });
  }

  /** Takes a version from the server. Unsaved edits stay on screen, and saving merges them with it. */
  receive(item: Item) {
    const { version, release = 0 } = this.state.item;
    // A late answer may predate a deployment of the same version.
    if (item.version < version || (item.version === version && (item.release ?? 0) < release)) return;
    const replaces = !this.#unsaved && item.version > version;
    this.store.setState(replaces ? { item, files: item.files, typing: false } : { item });
  }

  /** Saves now, the structured edits under way included, and fails if some edit stays unsaved. */
  save(): Promise<void> {
    for (const flush of this.beforeSave) flush();
    return this.#changing ? this.#changing.then(() => this.save()) : this.#saveNow();
  }

  #saveNow(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#saving ??= this.#saveAll().finally(() => {
      this.#saving = undefined;
    });
    return this.#saving;
  }

  dismissRefusal() {
    this.store.setState({ refusal: undefined });
  }

  #edit(files: Files, typing: boolean) {
    const { item, sync } = this.state;
    this.#keep({ base: item.version, before: item.files, ...this.#unsaved, files, typing });
    this.store.setState({ files, typing, sync: sync === "saved" ? "saving" : sync });
  }

  #keep(unsaved: Unsaved | undefined) {
    this.#unsaved = unsaved;
    this.#host.backUp(unsaved);
  }

  // A timer that is running is left alone, so that steady typing is still saved.
  #saveIn(delay: number) {
    this.#timer ??= setTimeout(() => this.#saveNow().catch(() => {}), delay);
  }

  async #saveAll() {
    try {
      while (this.#unsaved) await this.#saveOnce(this.#unsaved);
    } catch (error) {
      if (isTemporary(error)) {
        this.store.setState({ sync: "offline" });
        this.#saveIn(retryDelay);
      } else {
        this.#keep(this.#unsaved && { ...this.#unsaved, sent: undefined });
        this.store.setState({ sync: "refused", refusal: { message: (error as Error).message } });
      }
      throw error;
    }
  }

  async #saveOnce(unsaved: Unsaved) {
    const { base, before, typing, sent = unsaved.files } = unsaved;
    this.#keep({ ...unsaved, sent });
    try {
      this.#confirm(await this.#host.save(this.id, { base, before, after: sent, typing }), base, sent);
    } catch (error) {
      if (!(error instanceof Refused && error.answer.copy)) throw error;
      await this.#yieldTo(await this.#host.get(this.id), error.answer.copy, error.message);
    }
  }

  #confirm(saved: Item, base: number, sent: Files) {
    const latest = this.#unsaved as Unsaved;
    const item = saved.version >= this.state.item.version ? saved : this.state.item;
    if (this.state.sync === "refused") this.dismissRefusal();
    if (sameFiles(latest.files, sent)) {
      this.#keep(undefined);
      this.store.setState({ item, files: item.files, sync: "saved" });
      return;
    }
    // Later edits were made on top of what was sent, which the server may have merged with something else.
    const merged = !sameContent(saved.files, sent);
    this.#keep({ ...latest, base: merged ? base : saved.version, before: sent, sent: undefined });
    this.store.setState({ item, sync: "saving" });
  }

  /** After a conflict the server holds our edit as a copy; what was typed since goes there too. */
  async #yieldTo(item: Item, copy: Summary, message: string) {
    let copied = this.#unsaved?.sent ?? {};
    for (let base = copy.version; !sameContent(copied, this.state.files); ) {
      const { files } = this.state;
      base = (await this.#host.save(copy.id, { base, after: files })).version;
      copied = files;
    }
    const edit = { before: this.#unsaved?.before ?? {}, after: this.state.files };
    this.#keep(undefined);
    this.store.setState({ item, files: item.files, sync: "saved", refusal: { message, copy, edit } });
  }
}
