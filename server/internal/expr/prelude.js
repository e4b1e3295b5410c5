// Runs once in QuickJS, and gives the function that evaluates an expression. evaluation.go answers `host`.
(host, names) => {
  const { parse, stringify } = JSON;
  // biome-ignore lint/security/noGlobalEval: evaluating is the job, inside the sandbox
  const globalEval = globalThis.eval;
  const AsyncFunction = (async () => {}).constructor;
  const untouched = new WeakMap();

  function ask(verb, ...args) {
    const reply = host(`${verb} ${stringify(args)}`);
    const rest = reply.slice(1);
    if (reply[0] === "v") return parse(rest);
    if (reply[0] === "h") return borrow(...parse(rest));
    if (reply[0] === "r") throw new ReferenceError(rest);
    if (reply[0] === "e") throw new Error(rest);
  }

  const put = (object, key, value) =>
    Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });

  // A large value stays in Go. Its parts are fetched as they are read, until copying all of it is cheaper.
  function borrow(handle, length) {
    const isArray = length !== undefined;
    const target = isArray ? [] : {};
    const fetched = new Map(isArray ? [["length", length]] : []);
    let whole = false;

    function copyWhole() {
      if (whole) return;
      whole = true;
      untouched.delete(proxy);
      const all = ask("whole", handle);
      if (isArray) for (const item of all) target.push(item);
      else for (const key of Object.keys(all)) put(target, key, all[key]);
      for (const [key, value] of fetched) if (value !== undefined) target[key] = value;
    }

    function part(key) {
      if (typeof key !== "string") return undefined;
      if (!fetched.has(key) && fetched.size > 64 + (length ?? 0) / 16) copyWhole();
      if (whole) return undefined;
      if (!fetched.has(key)) fetched.set(key, ask("member", handle, key));
      if (typeof fetched.get(key) === "object") untouched.delete(proxy);
      return fetched.get(key);
    }

    const handler = {
      get(_, key) {
        const method =
          isArray && key !== "constructor" && key !== "slice" && key !== "at" && Array.prototype[key];
        if (typeof method === "function") {
          copyWhole();
          return method.bind(target);
        }
        const value = part(key);
        return value === undefined ? target[key] : value;
      },
      has: (_, key) => part(key) !== undefined || key in target,
    };
    for (const trap of [
      "set",
      "deleteProperty",
      "defineProperty",
      "ownKeys",
      "getOwnPropertyDescriptor",
      "preventExtensions",
    ]) {
      handler[trap] = (...args) => {
        copyWhole();
        return Reflect[trap](...args);
      };
    }
    const proxy = new Proxy(target, handler);
    untouched.set(proxy, handle);
    return proxy;
  }

  for (const name of names) {
    const set = (value) => put(globalThis, name, value)[name];
    if (name === "variable" || name === "resource") set((path) => ask("lookup", name, String(path)));
    else
      Object.defineProperty(globalThis, name, { configurable: true, set, get: () => set(ask("name", name)) });
  }
  // Every context starts from the same memory, and so would from the same seed.
  Math.random = () => ask("random");

  // The code is one expression, or statements that end with one or that return.
  function compile(source) {
    const code = source.trim().replace(/;+$/, "");
    const Maker = /\bawait\b/.test(code) ? AsyncFunction : Function;
    const last = code.lastIndexOf(";") + 1;
    const ways = [
      () => new Maker(`return (${code}\n)`),
      () => new Maker(`${code.slice(0, last)} return (${code.slice(last)}\n)`),
      () => {
        try {
          globalEval(`throw null;\n${source}`);
        } catch (error) {
          if (error !== null) throw error;
        }
        return () => globalEval(source);
      },
    ];
    for (const way of ways) {
      try {
        return way();
      } catch {}
    }
    return new Maker(source);
  }

  // Integers that JSON can hold and JavaScript's numbers cannot are written digit for digit.
  const bigMark = "\u0001bigint";
  BigInt.prototype.toJSON = function () {
    return bigMark + this;
  };
  const encode = (value) => {
    const text = stringify(value) ?? "null";
    return text.includes("\\u0001bigint") ? text.replace(/"\\u0001bigint(-?\d+)"/g, "$1") : text;
  };
  JSON.stringify = (...args) => stringify(...args)?.replace(/"\\u0001bigint(-?\d+)"/g, "$1");

  const fail = (error) => ask("thrown", String(error?.name ?? "Error"), String(error?.message ?? error));

  return () => {
    const [want, code] = ask("job");
    const finish = (value) => {
      if (want === "truth") host(`result ${Boolean(value)}`);
      else if (untouched.has(value)) ask("untouched", untouched.get(value));
      else host(`result ${encode(value)}`);
    };
    try {
      const run = compile(code);
      const value = want === "syntax" ? null : run();
      if (value instanceof Promise) value.then(finish).catch(fail);
      else finish(value);
    } catch (error) {
      fail(error);
    }
  };
};
