import { create } from "zustand";
import { apiUrl } from "./client";
import type { EventData } from "./schema";

/** The server's events, and `connected`, after which anything may have been missed. */
type Events = EventData & { connected: undefined };

const bus = new EventTarget();
const reconnectDelay = 1500;

export const useConnection = create(() => ({ lost: false }));

/** Handles each event of a type, until signal aborts. */
export function onEvent<T extends keyof Events>(
  type: T,
  handle: (data: Events[T]) => void,
  signal?: AbortSignal,
) {
  bus.addEventListener(type, (event) => handle((event as CustomEvent).detail), { signal });
}

function emit(type: string, detail?: unknown) {
  bus.dispatchEvent(new CustomEvent(type, { detail }));
}

/** Follows the server's events, reconnecting as needed, until the returned function is called. */
export function followEvents(onLost: () => void): () => void {
  let socket: WebSocket;
  let retry: ReturnType<typeof setTimeout>;

  function connect() {
    socket = new WebSocket(apiUrl("events").replace(/^http/, "ws"));
    socket.onopen = () => {
      useConnection.setState({ lost: false });
      emit("connected");
    };
    socket.onmessage = (message) => {
      const { type, data } = JSON.parse(message.data);
      emit(type, data);
    };
    socket.onclose = () => {
      useConnection.setState({ lost: true });
      onLost();
      retry = setTimeout(connect, reconnectDelay);
    };
  }

  connect();
  return () => {
    clearTimeout(retry);
    socket.onclose = null;
    socket.close();
  };
}
