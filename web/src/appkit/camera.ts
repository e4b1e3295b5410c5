// Is built as one file, and sent to a frame only when a screenshot is wanted, so that no other frame has to parse it.
import { snapdom } from "@zumer/snapdom";

/** Below the fold too, but not so far that a model could no longer read it. */
const mostHeight = 2400;

async function camera(): Promise<string> {
  const { documentElement: page, body } = document;
  const height = Math.min(Math.max(page.scrollHeight, innerHeight), mostHeight);
  const colors = [body, page].map((element) => getComputedStyle(element).backgroundColor);
  const canvas = await snapdom.toCanvas(body, {
    dpr: 1,
    embedFonts: true,
    reconcile: true,
    backgroundColor: colors.find((color) => color !== "rgba(0, 0, 0, 0)") ?? "#fff",
    clip: { x: 0, y: Math.min(scrollY, page.scrollHeight - height), width: page.clientWidth, height },
  });
  return canvas.toDataURL("image/png");
}

export type Camera = typeof camera;

Object.assign(window, { __headraceCamera: camera });
