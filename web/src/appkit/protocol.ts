import type { AppJob, Bundle } from "@/api/schema";

export type Level = "log" | "warn" | "error";

/** An element that the user has pointed at. */
export interface Picked {
  /** Such as `button.primary`. */
  tag: string;
  /** Where it was written, or else the nearest of the app's own elements around it. */
  file?: string;
  line?: number;
  /** What it shows, which may be data. */
  text: string;
}

export interface Following {
  stream?: boolean;
  wait?: boolean;
  offset?: number;
}

/** What the page around an app does for it. This is all that an app can reach. */
export type HostMethods = {
  /** Returns a job's id. With `reads`, a preview may answer with the job of the same call before an edit. */
  start(runnable: string, argsJson: string, reads: boolean): Promise<string>;
  job(id: string, following: Following): Promise<AppJob>;
  log(level: Level, text: string): void;
  /** An error that nothing caught. */
  thrown(message: string, stack: string): void;
  /** Whether the page holds nothing, each time that changes. */
  blank(isBlank: boolean): void;
  /** Offers the user a link that was clicked. */
  open(url: string): void;
};

/** What the page can ask of an app's frame. */
export type FrameMethods = {
  /** Ends once the app has first drawn, or failed to. */
  run(bundle: Pick<Bundle, "script" | "style">, scrollY: number, clearable: boolean): Promise<void>;
  /** Ends a run that was clearable, and tells whether the frame is fit for another. */
  clear(): boolean;
  /** Uses the wait for a bundle to make its first drawing quicker. */
  rehearse(): void;
  theme(theme: string): void;
  scrolled(): number;
  /** Lets the user click an element. Escape, or `stopPicking`, gives nothing. */
  pick(): Promise<Picked | undefined>;
  stopPicking(): void;
  /** Runs the built camera.ts, and returns its picture. */
  screenshot(camera: string): Promise<string>;
};
