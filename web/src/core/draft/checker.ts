import { createStore } from "zustand/vanilla";
import type { CheckRequest, CheckResponse, Graph, Item } from "@/api/schema";
import type { Draft } from "./draft";
import { codeOf, type Files, withLayout } from "./files";

interface Checked extends CheckResponse {
  files: Files;
}

interface CheckerState {
  /** The latest answer. It trails the draft by a moment. */
  checked?: Checked;
  /** The graph of the last code that parsed. */
  graph?: Graph;
  error?: Error;
}

type Facts = Item["facts"];

interface CheckerHost {
  check(request: CheckRequest): Promise<CheckResponse>;
  findFacts(text: string): Promise<Facts>;
}

/** Long enough that a file name is not looked up at every letter. */
const factsDelay = 150;
/** The code pane underlines by itself, so the graph can wait for a pause instead of holding up the next key. */
const typingPause = 250;

/** Checks a draft after each edit, and asks the server for the facts about data that checking needs. */
export class Checker {
  readonly store = createStore<CheckerState>(() => ({}));
  #draft: Draft;
  #host: CheckerHost;
  #facts: Facts;
  #checking?: Promise<void>;
  #outdated = false;
  #askedFor = "";
  #factsTimer?: ReturnType<typeof setTimeout>;
  #typingTimer?: ReturnType<typeof setTimeout>;
  #factsRound = 0;

  constructor(draft: Draft, host: CheckerHost) {
    this.#draft = draft;
    this.#host = host;
    this.#facts = draft.state.item.facts;
    draft.store.subscribe(({ files, typing }, earlier) => {
      if (files === earlier.files) return;
      if (JSON.stringify(files) === JSON.stringify(this.store.getState().checked?.files)) return;
      clearTimeout(this.#typingTimer);
      if (typing) this.#typingTimer = setTimeout(() => this.check(), typingPause);
      else this.check();
    });
  }

  /** What is known about the data, for other calls to the language service. */
  get facts(): Facts {
    return { ...this.#draft.state.item.facts, ...this.#facts };
  }

  /** Resolves once the draft as it is now has been checked. Edits made meanwhile are checked together. */
  check(): Promise<void> {
    this.#outdated = true;
    this.#checking ??= this.#checkLatest();
    return this.#checking;
  }

  /** Finds the facts anew, as after a data file has changed. */
  async refreshFacts() {
    const round = ++this.#factsRound;
    try {
      const facts = await this.#host.findFacts(codeOf(this.#draft.state.files));
      if (round !== this.#factsRound) return;
      this.#facts = facts;
      this.check();
    } catch {
      // Checking works without them, and the next edit or reconnection asks again.
      this.#askedFor = "";
    }
  }

  async #checkLatest() {
    try {
      while (this.#outdated) {
        this.#outdated = false;
        await this.#checkOnce(this.#draft.state);
      }
    } catch (error) {
      this.store.setState({ error: error as Error });
    }
    this.#checking = undefined;
  }

  async #checkOnce({ files }: Draft["state"]) {
    const response = await this.#host.check({ files, facts: this.facts });
    this.store.setState(({ graph }) => ({
      checked: { ...response, files: withLayout(files, response.layout) },
      graph: response.parses || !graph ? response.graph : graph,
      error: undefined,
    }));
    this.#draft.carry(files, response.layout);

    const needs = response.needs.join();
    if (needs === this.#askedFor) return;
    this.#askedFor = needs;
    clearTimeout(this.#factsTimer);
    if (needs) this.#factsTimer = setTimeout(() => this.refreshFacts(), factsDelay);
  }
}
