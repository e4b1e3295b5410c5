import { createStore } from "zustand/vanilla";
import type { AppJob, Bundle } from "@/api/schema";
import type { Following, HostMethods, Level } from "@/appkit/protocol";
import { usePreferences } from "@/core/preferences";
import { Frame } from "./Frame";

/** How an app's calls reach the server. */
export interface Backend {
  start(runnable: string, args: Record<string, unknown>, reads: boolean): Promise<string>;
  job(id: string, following: Following): Promise<AppJob>;
}

export interface Line {
  id: number;
  level: Level;
  text: string;
  /** Of an error that nothing caught, in the bundle's terms. */
  stack?: string;
}

export interface StageState {
  /** The bundle on show. */
  bundle?: Bundle;
  /** Its console, the latest last. */
  lines: Line[];
  /** The latest error that nothing caught. */
  thrown?: Line;
  blank?: boolean;
  /** Why the frame shows no app at all. */
  failure?: string;
  /** A link that was clicked, for the user to follow or not. */
  link?: string;
}

const mostLines = 300;
const mostCalls = 100;
/** An app that takes longer to answer is taken to be in an endless loop. */
const patience = 10_000;
const stalled = "It does not respond; it may be in an endless loop.";

/**
 * Shows an app, and is all that stands between it and the page. Each version starts in a hidden frame of its
 * own and replaces the last once it has drawn. With `warm`, the next frame is made ahead of time.
 */
export class Stage {
  readonly store = createStore<StageState>(() => ({ lines: [] }));
  #backend: Backend;
  #warm: boolean;
  #place?: HTMLElement;
  #title = "";
  #wanted?: Bundle;
  #shown?: Scene;
  #spare?: Scene;
  #starting?: Scene;
  #lastLine = 0;

  constructor(backend: Backend, { warm = false } = {}) {
    this.#backend = backend;
    this.#warm = warm;
  }

  /** The frame on show, to ask for a pick or a picture. */
  get frame(): Frame | undefined {
    return this.#shown?.frame;
  }

  /** Puts the frames in an element, until the returned function is called. */
  mount(place: HTMLElement, title: string): () => void {
    [this.#place, this.#title] = [place, title];
    const unsubscribe = usePreferences.subscribe(({ theme }) => this.frame?.ask("theme", theme));
    this.restart();
    return () => {
      unsubscribe();
      this.#closeAll();
      this.#place = undefined;
    };
  }

  show(bundle: Bundle) {
    const same = bundle.script === this.#wanted?.script && bundle.style === this.#wanted.style;
    this.#wanted = bundle;
    if (!same) this.#advance();
    else if (this.#shown && !this.#starting) this.store.setState({ bundle });
  }

  /** Starts the app anew, in frames that owe nothing to the last. */
  restart() {
    this.#closeAll();
    this.store.setState({ lines: [] }, true);
    if (this.#place) this.#spare = this.#newScene(this.#place);
    this.#advance();
  }

  #closeAll() {
    for (const scene of [this.#shown, this.#spare, this.#starting]) scene?.frame.close();
    this.#shown = this.#spare = this.#starting = undefined;
  }

  async #advance() {
    const [bundle, place] = [this.#wanted, this.#place];
    if (!bundle || !place || this.#starting) return;
    const scene = this.#spare ?? this.#newScene(place);
    [this.#starting, this.#spare] = [scene, undefined];
    const failure = await within(patience, this.#run(scene, bundle));
    if (this.#starting !== scene) return;
    if (failure) this.#fail(failure);
    else {
      this.#shown?.frame.close();
      [this.#shown, this.#starting] = [scene, undefined];
      scene.frame.show(this.#title);
      this.store.setState({ ...scene.state, bundle }, true);
    }
    if (this.#wanted !== bundle) this.#advance();
    else if (this.#warm && !failure) this.#prepareSpare(scene);
  }

  async #run({ frame }: Scene, { script, style }: Bundle) {
    frame.ask("theme", usePreferences.getState().theme).catch(() => {}); // as the next call fails
    const scrolled = (await this.frame?.ask("scrolled")) ?? 0;
    await frame.ask("run", { script, style }, Number(scrolled));
  }

  /** Frames share a thread, so the next one waits until this one has been painted. */
  #prepareSpare(after: Scene) {
    setTimeout(() => {
      if (this.#place && this.#shown === after && !this.#starting)
        this.#spare ??= this.#newScene(this.#place);
    }, 100);
  }

  #fail(failure: string) {
    this.#closeAll();
    this.store.setState({ failure, blank: undefined, thrown: undefined });
  }

  #newScene(place: HTMLElement): Scene {
    const tell = (change: Partial<StageState>) => {
      scene.state = { ...scene.state, ...change };
      if (scene === this.#shown) this.store.setState(change);
    };
    const print = (level: Level, text: unknown, stack?: string) => {
      const line = { id: ++this.#lastLine, level, text: String(text).slice(0, 4000), stack };
      tell({ lines: [...scene.state.lines.slice(1 - mostLines), line] });
      return line;
    };
    let calls = 0;
    const counted = async <T>(call: () => Promise<T>) => {
      if (calls >= mostCalls) throw new Error(`This app already has ${mostCalls} calls under way.`);
      calls++;
      return call().finally(() => calls--);
    };
    // The app can send anything, so nothing is taken for the type that it should have.
    const methods: HostMethods = {
      start: (runnable, args, reads) =>
        counted(async () => this.#backend.start(String(runnable), JSON.parse(args), Boolean(reads))),
      job: (id, { stream, wait, offset }) =>
        counted(async () => {
          if (typeof id !== "string" || !/^[\w-]+$/.test(id)) throw new Error("That is not a job's id.");
          return this.#backend.job(id, {
            stream: Boolean(stream),
            wait: Boolean(wait),
            offset: Number(offset) || 0,
          });
        }),
      log: (level, text) => void print(level === "warn" || level === "error" ? level : "log", text),
      thrown: (message, stack) => tell({ thrown: print("error", message, String(stack)) }),
      blank: (blank) => tell({ blank: Boolean(blank) }),
      open(url) {
        if (/^(https?|mailto):/i.test(String(url))) tell({ link: String(url) });
        else
          print(
            "warn",
            `The link to ${url} leads nowhere: an app is one page, and can link to whole addresses.`,
          );
      },
    };
    const left = () => this.#fail("It tried to reload its page or to go to another, which an app cannot do.");
    const scene: Scene = { frame: new Frame(place, methods, left), state: { lines: [] } };
    return scene;
  }
}

/** A frame, with what it has reported. */
interface Scene {
  frame: Frame;
  state: StageState;
}

/** Returns why work did not end well in time, if it did not. */
function within(milliseconds: number, work: Promise<void>): Promise<string | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, stalled);
    work
      .then(
        () => resolve(undefined),
        (error: Error) => resolve(error.message),
      )
      .finally(() => clearTimeout(timer));
  });
}
