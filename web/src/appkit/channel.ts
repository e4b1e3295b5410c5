// biome-ignore lint/suspicious/noExplicitAny: each side declares its own methods
type Methods = Record<string, (...args: any[]) => unknown>;

/** Calls one of the other side's methods. */
export type Ask<Theirs extends Methods> = <Name extends keyof Theirs>(
  name: Name,
  ...args: Parameters<Theirs[Name]>
) => Promise<Awaited<ReturnType<Theirs[Name]>>>;

/** Lets the two ends of a port call each other. The frame's end is the app's to misuse, so it reaches only `ours`. */
export function connect<Theirs extends Methods>(port: MessagePort, ours: Methods): Ask<Theirs> {
  const waiting = new Map<number, PromiseWithResolvers<never>>();
  let last = 0;
  port.onmessage = async ({ data }) => {
    const { id, name, args, result, error } = data ?? {};
    if (name === undefined) {
      if (error === undefined) waiting.get(id)?.resolve(result as never);
      else waiting.get(id)?.reject(new Error(String(error)));
      waiting.delete(id);
      return;
    }
    try {
      const method = Object.hasOwn(ours, name) ? ours[name] : undefined;
      if (!method) throw new Error(`There is no method ${name}.`);
      port.postMessage({ id, result: await method(...args) });
    } catch (failure) {
      port.postMessage({ id, error: failure instanceof Error ? failure.message : String(failure) });
    }
  };
  return (name, ...args) => {
    const answer = Promise.withResolvers<never>();
    waiting.set(++last, answer);
    port.postMessage({ id: last, name, args });
    return answer.promise;
  };
}
