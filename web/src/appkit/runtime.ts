// All that runs in an app's frame before the app does. It is built as one file, which the page around the frame sends it.
import font from "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?inline";
import React from "react";
import jsxRuntime from "react/jsx-runtime";
import ReactDOM from "react-dom";
import tokens from "@/styles/tokens.css?inline";
import type { Camera } from "./camera";
import * as client from "./client";
import { askHost, frameMethods } from "./host";
import { kit } from "./kit";
import kitStyle from "./kit/kit.css?inline";
import { jsxDEV, pick, stopPicking } from "./pick";
import type { FrameMethods } from "./protocol";
import { rehearse } from "./rehearse";
import { reportBlankness, reportOutput } from "./report";
import { clearSlate, markSlate, onClear, reactClient } from "./slate";

function add(tag: "style" | "script", textContent: string, type?: string) {
  document.head.append(Object.assign(document.createElement(tag), { textContent }, type && { type }));
}

/** The names here are those of server/internal/apps/builtin.go. */
const modules = {
  react: React,
  "react-dom": ReactDOM,
  "react-dom/client": reactClient,
  "react/jsx-runtime": jsxRuntime,
  "react/jsx-dev-runtime": { Fragment: React.Fragment, jsxDEV },
  "@headrace/kit": kit,
  wmill: client,
};
const __headrace = { modules, evaluated() {} };
Object.assign(window, { __headrace });

/** React draws in a task of its own, which was queued before this one. */
const nextTask = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  });

/** Its effects run in the task after that. */
const drawn = () => nextTask().then(nextTask);

const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Scrolls to where the last version was, as soon as the page is long enough. */
function restoreScroll(top: number) {
  const observer = new ResizeObserver(() => {
    scrollTo({ top });
    if (scrollY >= top - 1) observer.disconnect();
  });
  observer.observe(document.body);
  onClear(() => observer.disconnect());
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => observer.disconnect());
}

Object.assign(frameMethods, {
  async run({ script, style }, scrolled, clearable) {
    if (clearable) markSlate();
    const evaluated = Promise.withResolvers<void>();
    __headrace.evaluated = evaluated.resolve;
    addEventListener("error", () => evaluated.resolve());
    add("style", style);
    add("script", `${script}\n;__headrace.evaluated()\n//# sourceURL=app.js`, "module");
    // An app may await its back end before it draws.
    await Promise.race([evaluated.promise, pause(300)]);
    await drawn();
    // What was read before an edit comes at once, and waiting for it spares a flash of spinners.
    await Promise.race([Promise.allSettled(client.reading), pause(60)]);
    await drawn();
    reportBlankness();
    if (scrolled > 0) restoreScroll(scrolled);
  },
  theme(theme) {
    document.documentElement.dataset.theme = theme;
  },
  scrolled: () => scrollY,
  clear() {
    stopPicking();
    return clearSlate();
  },
  rehearse,
  pick,
  stopPicking,
  screenshot(camera) {
    add("script", `{${camera}\n}`);
    return (Reflect.get(window, "__headraceCamera") as Camera)();
  },
} satisfies FrameMethods);

// The frame may not leave its document, so the page around it offers the link.
addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  const address = link?.getAttribute("href") ?? "#";
  if (event.defaultPrevented || /^(#|blob:|data:)/.test(address)) return;
  event.preventDefault();
  askHost("open", address);
});

document.querySelector("body > script")?.remove();
add(
  "style",
  `@font-face{font-family:"Inter Variable";font-weight:100 900;src:url(${font})}${tokens}${kitStyle}`,
);
// The font is decoded while the frame waits for its app.
document.fonts.load('1em "Inter Variable"');
reportOutput();
