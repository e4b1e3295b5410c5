// Lets a preview's frame run one version of an app after another. A new frame would run React and the kit cold each time.
import ReactDOMClient, { type Root } from "react-dom/client";

/** What ends the version that is running, the latest last. Only a frame that is to be cleared keeps it. */
let undo: (() => void)[] | undefined;
let spoiled = false;

export const onClear = (step: () => void) => void undo?.push(step);

export const reactClient: typeof ReactDOMClient = {
  ...ReactDOMClient,
  createRoot(...args): Root {
    const root = ReactDOMClient.createRoot(...args);
    onClear(() => root.unmount());
    return root;
  },
};

function watchRegistrations() {
  const { addEventListener } = EventTarget.prototype;
  EventTarget.prototype.addEventListener = function (this: EventTarget | undefined, ...args) {
    const target = this ?? window;
    // The listeners of what is in the body go with it.
    if (!(target instanceof Element) || target === document.documentElement)
      onClear(() => target.removeEventListener(...args));
    addEventListener.apply(target, args);
  };
  const { define } = customElements;
  customElements.define = (...args) => {
    spoiled = true;
    define.apply(customElements, args);
  };
}

/** Returns a function that takes from an object the members and the `on…` handlers that it has been given since. */
function markMembers(target: object) {
  const known = new Set(Object.keys(target));
  const handlers: string[] = [];
  for (const key in target) if (key.startsWith("on")) handlers.push(key);
  return () => {
    for (const key of Object.keys(target))
      spoiled ||= !known.has(key) && !Reflect.deleteProperty(target, key);
    for (const key of handlers) Reflect.set(target, key, null);
  };
}

/** Timers are numbered in order, so those of a version lie between two numbers. */
function markTimers(start: (task: () => void) => number, cancel: (id: number) => void) {
  const first = start(() => {});
  return () => {
    for (let id = start(() => {}); id > first; id--) cancel(id);
  };
}

function markDocument() {
  const { documentElement: page, head, body } = document;
  const [inHead, emptyBody] = [[...head.children], body.cloneNode(true)];
  const attributes = page.getAttributeNames();
  return () => {
    for (const element of [...head.children]) if (!inHead.includes(element)) element.remove();
    while (head.nextSibling) head.nextSibling.remove();
    page.append(emptyBody);
    for (const name of page.getAttributeNames()) if (!attributes.includes(name)) page.removeAttribute(name);
    document.adoptedStyleSheets = [];
    scrollTo(0, 0);
    spoiled ||= location.hash !== "";
  };
}

/** Notes how the frame is before a version runs in it. */
export function markSlate() {
  if (!undo) watchRegistrations();
  undo = [
    markMembers(window),
    markMembers(document),
    markTimers(setTimeout, clearTimeout),
    markTimers(requestAnimationFrame, cancelAnimationFrame),
    markDocument(),
  ];
}

/** Puts the frame back as it was, and tells whether it could. */
export function clearSlate(): boolean {
  while (undo?.length) undo.pop()?.();
  return undo !== undefined && !spoiled;
}
