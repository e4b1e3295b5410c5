import { baseUrl } from "@/api/client";
import { Unreachable } from "@/api/errors";
import { type Ask, connect } from "@/appkit/channel";
import type { FrameMethods, HostMethods } from "@/appkit/protocol";
// Vite builds a worker as one file with nothing left to import, which is what a frame that may fetch nothing needs.
import runtimeUrl from "@/appkit/runtime.ts?worker&url";

const frameUrl = new URL("app-frame", baseUrl);

// A frame goes only where its page's policy lets it. The server's allows this origin, and this one narrows that to one path.
document.head.append(
  Object.assign(document.createElement("meta"), {
    httpEquiv: "Content-Security-Policy",
    content: `frame-src ${frameUrl.protocol}//*:*${frameUrl.pathname}`,
  }),
);

let runtime: Promise<string> | undefined;

function fetchRuntime(): Promise<string> {
  runtime ??= fetch(runtimeUrl)
    .then((response) => (response.ok ? response.text() : Promise.reject()))
    .catch(() => {
      runtime = undefined;
      throw new Unreachable();
    });
  return runtime;
}

/** A sandboxed frame with the runtime in it. It stays hidden until it is given an app. */
export class Frame {
  readonly element = document.createElement("iframe");
  /** Calls the runtime's methods, once that has started. */
  readonly ask: Ask<FrameMethods>;
  readonly started: Promise<void>;
  #port: MessagePort;

  /** `onLeft` is called if the app reloads its frame or takes it elsewhere. */
  constructor(parent: HTMLElement, methods: HostMethods, onLeft: () => void) {
    const { port1, port2 } = new MessageChannel();
    const { element } = this;
    const loaded = new Promise((resolve) => element.addEventListener("load", resolve, { once: true }));
    const started = Promise.all([fetchRuntime(), loaded]).then(([code]) => {
      element.addEventListener("load", onLeft);
      // An opaque origin cannot be named.
      element.contentWindow?.postMessage(code, "*", [port2]);
    });
    started.catch(() => {}); // told to whoever asks
    const ask = connect<FrameMethods>(port1, methods);
    this.ask = (name, ...args) => started.then(() => ask(name, ...args));
    this.started = started;
    this.#port = port1;
    element.sandbox.value = "allow-scripts allow-forms allow-modals allow-downloads";
    element.src = frameUrl.href;
    this.hide();
    parent.append(element);
  }

  hide() {
    Object.assign(this.element, { inert: true, title: "Next version" });
  }

  show(title: string) {
    Object.assign(this.element, { inert: false, title });
  }

  close() {
    this.#port.close();
    this.element.remove();
  }
}
