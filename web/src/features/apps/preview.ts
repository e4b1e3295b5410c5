import { createStore } from "zustand/vanilla";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { AppJob, AppStarted, FileDiagnostic } from "@/api/schema";
import type { Following } from "@/appkit/protocol";
import { inItem } from "@/core/draft/drafts";
import { type Files, sameFiles } from "@/core/draft/files";
import { memberJob } from "./deployed";
import { backendOf, packageFile } from "./files";
import type { Backend } from "./Scene";
import { Stage } from "./Stage";

/** A call of the back end by the preview. */
export interface Call extends Partial<AppStarted> {
  id: number;
  runnable: string;
  args: Record<string, unknown>;
  /** Set once it has ended, or could not start. */
  outcome?: Pick<AppJob, "status" | "result" | "error">;
  began: number;
  milliseconds?: number;
}

export interface PreviewState {
  /** The files that the diagnostics are about. */
  built?: Files;
  diagnostics: FileDiagnostic[];
  /** The latest files did not build, so an earlier version is on show, if any. */
  behind?: boolean;
  building?: boolean;
  /** Why the server could not be asked. */
  error?: string;
  /** Set while a call waits for the user's leave, which it gives. */
  allow?(): void;
  /** The latest first. */
  calls: Call[];
}

const mostCalls = 100;
/** Half-typed names are not looked up in the registry, and half-typed scripts are not run. */
const longPause = 800;

/** Keeps an app that is being edited on a stage: it builds each version, and runs its back end as it is on screen. */
export class Preview implements Backend {
  readonly store = createStore<PreviewState>(() => ({ diagnostics: [], calls: [] }));
  readonly stage = new Stage(this, { warm: true });
  #item: string;
  #files?: Files;
  #timer?: ReturnType<typeof setTimeout>;
  #building = false;
  /** The back end that the calls so far have run. */
  #backend: Files = {};
  /** What the app read, which the versions after an edit get without another run. */
  #reads = new Map<string, Promise<string>>();
  /** One request follows each job, for the app and the list of calls alike. */
  #outcomes = new Map<string, Promise<AppJob>>();
  #lastCall = 0;
  #asks: boolean;
  /** The pending change that the latest files hold, and that of the files which were last built. */
  #proposal?: string;
  #builtProposal?: string;
  /** The user's leave to run this back end, once it has been asked for. */
  #leave?: Promise<void>;

  /** With `asks`, for code that the user did not write, each version of the back end waits for their leave. */
  constructor(item: string, { asks = false } = {}) {
    this.#item = item;
    this.#asks = asks;
  }

  /** Shows these files as soon as it can. If they hold a pending change, its calls of the back end wait for the user's leave. */
  update(files: Files, proposal?: string) {
    const { built } = this.store.getState();
    const slow =
      built && (files[packageFile] !== built[packageFile] || !sameFiles(backendOf(files), this.#backend));
    [this.#files, this.#proposal] = [files, proposal];
    clearTimeout(this.#timer);
    if (slow) this.#timer = setTimeout(() => this.#build(), longPause);
    else this.#build();
  }

  /** Starts the app again, and has it read everything anew. */
  reload() {
    this.#reads.clear();
    this.stage.restart();
    this.#build();
  }

  async #build() {
    const [files, proposal] = [this.#files, this.#proposal];
    if (this.#building || !files) return;
    this.#building = true;
    this.store.setState({ building: true });
    try {
      const { bundle, diagnostics } = await unwrap(api.POST("/api/apps/build", { body: { files } }));
      const newBackend = !sameFiles(backendOf(files), this.#backend);
      const newProposal = proposal !== this.#builtProposal;
      // A call that waits for leave would wait for ever.
      const again = newBackend || (newProposal && this.store.getState().allow !== undefined);
      [this.#backend, this.#builtProposal] = [backendOf(files), proposal];
      if (again) this.#reads.clear();
      if (newBackend || newProposal) {
        this.#leave = undefined;
        this.store.setState({ allow: undefined });
      }
      if (bundle) this.stage.show(bundle, again);
      this.store.setState({ built: files, diagnostics, behind: !bundle, error: undefined });
    } catch (error) {
      this.store.setState({ error: (error as Error).message });
    }
    this.#building = false;
    this.store.setState({ building: false });
    if (this.#files && (this.#files !== files || this.#proposal !== proposal))
      this.update(this.#files, this.#proposal);
  }

  start(runnable: string, args: Record<string, unknown>, reads: boolean): Promise<string> {
    const key = JSON.stringify([runnable, args]);
    // Any other call may change what there is to read.
    if (!reads) this.#reads.clear();
    const job = (reads && this.#reads.get(key)) || this.#start(runnable, args, () => this.#reads.delete(key));
    if (reads) this.#reads.set(key, job);
    return job;
  }

  async #start(runnable: string, args: Record<string, unknown>, onFailure: () => void): Promise<string> {
    if (this.#asks || this.#builtProposal) await this.#askLeave();
    const call: Call = { id: ++this.#lastCall, runnable, args, began: performance.now() };
    this.store.setState(({ calls }) => ({ calls: [call, ...calls.slice(0, mostCalls - 1)] }));
    const note = (change: Partial<Call>) =>
      this.store.setState(({ calls }) => ({
        calls: calls.map((each) => (each.id === call.id ? { ...each, ...change } : each)),
      }));
    function end(outcome: Call["outcome"]) {
      if (outcome?.error) onFailure();
      note({ outcome, milliseconds: performance.now() - call.began });
    }
    const fail = ({ message }: Error) => end({ status: "failed", error: { name: "Refused", message } });
    const body = { runnable, args, files: this.#backend };
    const starting = unwrap(api.POST("/api/apps/{item}/trials", { ...inItem(this.#item), body }));
    starting
      .then((started) => {
        note(started);
        return this.#outcomeOf(started.job).then(end);
      })
      .catch(fail);
    return (await starting).job;
  }

  #askLeave(): Promise<void> {
    this.#leave ??= new Promise<void>((allow) => this.store.setState({ allow })).then(() =>
      this.store.setState({ allow: undefined }),
    );
    return this.#leave;
  }

  #outcomeOf(job: string): Promise<AppJob> {
    const follow = async (): Promise<AppJob> => {
      const state = await memberJob(this.#item, job, { wait: true });
      return state.completed ? state : follow();
    };
    const outcome = this.#outcomes.get(job) ?? follow();
    this.#outcomes.set(job, outcome);
    outcome.catch(() => this.#outcomes.delete(job));
    for (const old of [...this.#outcomes.keys()].slice(0, -mostCalls)) this.#outcomes.delete(old);
    return outcome;
  }

  job(id: string, following: Following): Promise<AppJob> {
    return following.wait && !following.stream ? this.#outcomeOf(id) : memberJob(this.#item, id, following);
  }
}
