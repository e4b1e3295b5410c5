import type { Drawing } from "@/api/schema";
import { plot } from "./plot";

const size = { width: 960, height: 540 };
const pixelsPerPoint = 2;

function markup(drawing: Drawing, title: string, within: HTMLElement): string {
  // A label may hold control characters or, once cut, half of a pair; XML takes neither.
  return new XMLSerializer()
    .serializeToString(plot(drawing, title, size, within))
    .replace(/[^\P{Cc}\n\t]|\p{Cs}/gu, "");
}

export function toSvg(drawing: Drawing, title: string, within: HTMLElement): Blob {
  return new Blob([markup(drawing, title, within)], { type: "image/svg+xml" });
}

export async function toPng(drawing: Drawing, title: string, within: HTMLElement): Promise<Blob> {
  const image = new Image();
  // The page's policy lets an image come from data:, but not from blob:.
  image.src = `data:image/svg+xml,${encodeURIComponent(markup(drawing, title, within))}`;
  await image.decode();
  const canvas = new OffscreenCanvas(size.width * pixelsPerPoint, size.height * pixelsPerPoint);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
