import { connect } from "./channel";
import type { FrameMethods, HostMethods } from "./protocol";

const { port } = document.getElementById("runtime") as HTMLScriptElement & { port: MessagePort };

/** Filled by runtime.ts before the first message can arrive. */
export const frameMethods = {} as FrameMethods;

export const askHost = connect<HostMethods>(port, frameMethods);
