import { createContext, type Dispatch, type SetStateAction } from "react";
import type { Port, Slot } from "@/api/schema";
import type { Point } from "./geometry";

/** Where a new step goes: after an output, into an input, at a place, or with none of these by itself. */
export interface Site {
  after?: Port;
  before?: Slot;
  position?: Point;
}

/** Something that the user has begun on the canvas, and that waits for a choice or for some text. */
export type Task =
  | { kind: "add"; site: Site }
  | { kind: "find" }
  | { kind: "connect" | "disconnect"; node: string }
  | { kind: "rename" | "describe"; node: string }
  /** `at` is on the screen. */
  | { kind: "menu"; at: Point };

/** Begins a task, or with none ends the one under way. */
export const TasksContext = createContext<Dispatch<SetStateAction<Task | undefined>>>(() => {});
