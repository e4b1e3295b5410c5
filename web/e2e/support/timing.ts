// Times are taken on the page's own clock, so that they leave out the way to the browser and back.
import type { Page, Request } from "@playwright/test";

declare global {
  interface Window {
    spied: { call(route: string, request: object): Promise<number>; firstResult: Promise<number> };
    /** When the page showed what `watch` waits for, and the key before that. */
    watched: Promise<{ input: number; shown: number }>;
  }
}

/** Runs in the page, before its scripts. Given a request, it has that checked as soon as the worker is started. */
export function spyOnWorker(firstCheck: object | undefined) {
  const firstResult = Promise.withResolvers<number>();
  let worker: Worker;

  function call(route: string, request: object, start = performance.now()) {
    const id = -Math.random();
    worker.postMessage({ id, path: `/api/lang/${route}`, body: JSON.stringify(request) });
    return new Promise<number>((resolve, reject) =>
      worker.addEventListener("message", ({ data }) => {
        if (data.id !== id) return;
        const answer = JSON.parse(data.body);
        if (data.status === 200) resolve(performance.now() - start);
        else reject(new Error(answer.detail));
      }),
    );
  }

  window.spied = { call, firstResult: firstResult.promise };
  window.Worker = class extends Worker {
    constructor(url: string | URL, options?: WorkerOptions) {
      const start = performance.now();
      super(url, options);
      worker = this;
      if (firstCheck) firstResult.resolve(call("check", firstCheck, start));
    }
  };
}

/** Times a call of the language service, from writing the request to reading the answer. */
export function callWorker(page: Page, route: string, request: object): Promise<number> {
  return page.evaluate(([route, request]) => window.spied.call(route, request), [route, request] as const);
}

/** An element with other text than it has now, or with `gone`, its removal. */
interface Awaited {
  selector: string;
  gone?: boolean;
}

/** Runs in the page. */
export function watch({ selector, gone }: Awaited) {
  const old = document.querySelector(selector)?.textContent;
  let input = Number.NaN;
  addEventListener("keydown", (event) => (input = event.timeStamp), { capture: true, once: true });
  window.watched = new Promise((resolve) =>
    new MutationObserver((_, observer) => {
      const text = document.querySelector(selector)?.textContent;
      if (gone ? text : !text || text === old) return;
      observer.disconnect();
      resolve({ input, shown: performance.now() });
    }).observe(document, { subtree: true, childList: true, characterData: true }),
  );
}

export async function timeUntil(page: Page, awaited: Awaited, press: () => Promise<void>) {
  await page.evaluate(watch, awaited);
  await press();
  const { input, shown } = await page.evaluate(() => window.watched);
  return shown - input;
}

/** Longer than the editor waits before it asks for row counts and warnings. */
const lull = 800;

/** Returns a function that waits until the page has stopped asking the server for things. */
export function quietNetwork(page: Page) {
  const open = new Set<Request>();
  let asked = 0;
  page.on("request", (request) => {
    if (request.url().includes("/api/")) open.add(request);
    asked++;
  });
  page.on("requestfinished", (request) => open.delete(request));
  page.on("requestfailed", (request) => open.delete(request));
  return async () => {
    for (let before = -1; before !== asked || open.size > 0; ) {
      before = asked;
      await page.waitForTimeout(lull);
    }
  };
}
