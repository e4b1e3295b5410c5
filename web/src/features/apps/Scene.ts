import type { AppJob, Bundle } from "@/api/schema";
import type { Following, HostMethods, Level } from "@/appkit/protocol";
import { usePreferences } from "@/core/preferences";
import { Frame } from "./Frame";

/** How an app's calls reach the server. */
export interface Backend {
  /** With `reads`, the same call by an earlier version of the app may stand in for this one. */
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

export interface SceneState {
  /** The console, the latest last. */
  lines: Line[];
  /** The latest error that nothing caught. */
  thrown?: Line;
  blank?: boolean;
  /** A link that was clicked, for the user to follow or not. */
  link?: string;
}

interface Listeners {
  onChange(change: Partial<SceneState>): void;
  onLeft(): void;
}

const mostLines = 300;
const longestLine = 4000;
const mostCalls = 100;
const patience = 15_000;
export const shortPatience = 2000;

/** Fails if a frame takes too long to answer. */
export function within<T>(milliseconds: number, answer: Promise<T> | undefined): Promise<T | undefined> {
  const { promise: late, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(
    reject,
    milliseconds,
    new Error("It does not respond; it may be in an endless loop."),
  );
  return Promise.race([answer, late]).finally(() => clearTimeout(timer));
}

/** A version of an app in its frame, with what it has reported. This is all that stands between an app and the page. */
export class Scene {
  readonly frame: Frame;
  state: SceneState = { lines: [] };
  #onChange: Listeners["onChange"];
  #lastLine = 0;
  #callsUnderWay = 0;
  #read = new Set<string>();
  /** Set once the version is over. What it leaves waiting for the back end must not go on beside the next. */
  #over?: { stirred: boolean };

  constructor(place: HTMLElement, backend: Backend, { onChange, onLeft }: Listeners) {
    this.#onChange = onChange;
    // The app can send anything, so nothing is taken for the type that it should have.
    const methods: HostMethods = {
      start: (runnable, args, reads) =>
        this.#counted(async () => {
          const first = Boolean(reads) && this.#read.size < this.#read.add(`${runnable} ${args}`).size;
          return backend.start(String(runnable), JSON.parse(args), first);
        }),
      job: (id, { stream, wait, offset }) =>
        this.#counted(async () => {
          if (typeof id !== "string" || !/^[\w-]+$/.test(id)) throw new Error("That is not a job's id.");
          return backend.job(id, {
            stream: Boolean(stream),
            wait: Boolean(wait),
            offset: Number(offset) || 0,
          });
        }),
      log: (level, text) => void this.#print(level === "warn" || level === "error" ? level : "log", text),
      thrown: (message, stack) => this.#tell({ thrown: this.#print("error", message, String(stack)) }),
      blank: (blank) => this.#tell({ blank: Boolean(blank) }),
      open: (url) => {
        if (/^(https?|mailto):/i.test(String(url))) this.#tell({ link: String(url) });
        else
          this.#print(
            "warn",
            `The link to ${url} leads nowhere: an app is one page, and can link to whole addresses.`,
          );
      },
    };
    this.frame = new Frame(place, methods, onLeft);
  }

  /** Ends once the app has first drawn. */
  async run({ script, style }: Bundle, scrolled: number, clearable: boolean): Promise<undefined> {
    this.state = { lines: [] };
    this.#over = undefined;
    this.#read.clear();
    // A slow network is not the app's fault.
    await this.frame.started;
    const { theme } = usePreferences.getState();
    this.frame.ask("theme", theme);
    await within(patience, this.frame.ask("run", { script, style }, scrolled, clearable));
  }

  /** Ends the version, and tells whether the frame can run another. */
  async clear(): Promise<boolean> {
    const over = { stirred: this.#callsUnderWay > 0 };
    this.#over = over;
    this.frame.hide();
    const cleared =
      !over.stirred && (await within(shortPatience, this.frame.ask("clear")).catch(() => false));
    return cleared === true && !over.stirred;
  }

  #tell(change: Partial<SceneState>) {
    this.state = { ...this.state, ...change };
    this.#onChange(change);
  }

  #print(level: Level, text: unknown, stack?: string): Line {
    const line = { id: ++this.#lastLine, level, text: String(text).slice(0, longestLine), stack };
    this.#tell({ lines: [...this.state.lines.slice(1 - mostLines), line] });
    return line;
  }

  async #counted<T>(call: () => Promise<T>): Promise<T> {
    if (this.#over) {
      this.#over.stirred = true;
      return new Promise(() => {});
    }
    if (this.#callsUnderWay >= mostCalls)
      throw new Error(`This app already has ${mostCalls} calls under way.`);
    this.#callsUnderWay++;
    return call().finally(() => this.#callsUnderWay--);
  }
}
