import { createStore } from "zustand/vanilla";
import type { Bundle } from "@/api/schema";
import { usePreferences } from "@/core/preferences";
import type { Frame } from "./Frame";
import { type Backend, Scene, type SceneState, shortPatience, within } from "./Scene";

export interface StageState extends SceneState {
  /** The bundle on show. */
  bundle?: Bundle;
  /** Why no app is on show at all. */
  failure?: string;
}

/**
 * Shows an app. Each version starts in a hidden frame, and replaces the last once it has drawn.
 * With `warm`, the next frame is ready ahead of time: it is that of the last version, if that can be cleared.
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
  #starts = 0;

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

  /** An edit that changes no code, such as one of a comment, leaves the app running, unless it is to run again. */
  show(bundle: Bundle, again = false) {
    if (!again && bundle.script === this.#wanted?.script && bundle.style === this.#wanted.style) {
      this.#wanted.map = bundle.map;
    } else {
      this.#wanted = bundle;
      // The edit may mend a version that will never finish starting.
      const earlier = this.#starts;
      if (this.#starting)
        setTimeout(() => this.#starting && this.#starts === earlier && this.restart(), shortPatience);
      this.#advance();
    }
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
    this.#starts++;
    const answered = await within(shortPatience, this.frame?.ask("scrolled")).catch(() => "never");
    if (this.#starting !== scene) return;
    // Frames share a thread, so none can start beside one that is stuck.
    if (answered === "never") return this.restart();
    const failure = await scene.run(bundle, Number(answered) || 0, this.#warm).catch((error: Error) => error);
    if (this.#starting !== scene) return;
    if (failure) this.#fail(failure.message);
    else {
      const last = this.#shown;
      [this.#shown, this.#spare] = [scene, last];
      scene.frame.show(this.#title);
      const clearing = this.#warm && last?.clear();
      this.store.setState({ ...scene.state, bundle }, true);
      const cleared = await clearing;
      if (this.#starting !== scene) return;
      if (!cleared) last?.frame.close();
      [this.#starting, this.#spare] = [undefined, cleared ? last : undefined];
    }
    if (this.#wanted !== bundle) this.#advance();
    else if (this.#warm && !failure) this.#prepareSpare(scene);
  }

  /** The next frame waits until this one has been painted. */
  #prepareSpare(after: Scene) {
    setTimeout(() => {
      if (!this.#place || this.#shown !== after || this.#starting || this.#spare) return;
      const spare = this.#newScene(this.#place);
      this.#spare = spare;
      // A frame that fails to start says so when it is run.
      spare.frame.started
        .then(() => (spare === this.#spare ? spare.frame.ask("rehearse") : undefined))
        .catch(() => {});
    }, 100);
  }

  #fail(failure: string) {
    this.#closeAll();
    this.store.setState({ failure, blank: undefined, thrown: undefined });
  }

  #newScene(place: HTMLElement): Scene {
    const scene: Scene = new Scene(place, this.#backend, {
      onChange: (change) => scene === this.#shown && this.store.setState(change),
      onLeft: () => this.#fail("It tried to reload its page or to go to another, which an app cannot do."),
    });
    return scene;
  }
}
