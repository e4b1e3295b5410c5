import { type DragEvent, useState } from "react";
import { create } from "zustand";
import { queryClient } from "@/api/queries";
import { toast } from "@/ui/Toasts";
import { upload } from "../files/uploads";
import { modelQuery } from "../settings/queries";
import { readEncoded } from "./dataUrl";
import { attachText } from "./textFiles";

export interface Picture {
  id: number;
  name: string;
  size: number;
  /** A data URL, and its base64 alone. */
  url: string;
  data: string;
}

const pictureTypes = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const mostPictures = 8;
const mostBytes = 20 * 2 ** 20;

/** The pictures that wait to be sent, by pipeline. */
const useWaiting = create<Record<string, Picture[]>>(() => ({}));
const none: Picture[] = [];
let lastId = 0;

export const useAttached = (pipeline: string) => useWaiting((waiting) => waiting[pipeline] ?? none);

const attachedTo = (pipeline: string) => useWaiting.getState()[pipeline] ?? none;

const isPicture = ({ type }: File) => type.startsWith("image/");

/** Attaches pictures and text files to the next message. */
export async function attach(pipeline: string, files: File[]) {
  for (const file of files) {
    try {
      await (isPicture(file) ? attachPicture : attachText)(pipeline, file);
    } catch (error) {
      toast("warning", (error as Error).message);
    }
  }
}

async function attachPicture(pipeline: string, file: File) {
  const refusal = refusalOf(file, attachedTo(pipeline));
  if (refusal) throw new Error(refusal);
  const picture = { id: ++lastId, name: file.name, size: file.size, ...(await readEncoded(file)) };
  useWaiting.setState({ [pipeline]: [...attachedTo(pipeline), picture] });
}

function refusalOf({ name, type, size }: File, attached: Picture[]): string | undefined {
  const settings = queryClient.getQueryData(modelQuery.queryKey);
  if (settings?.active?.images === false) {
    return `${settings.active.title} reads only text. Switch to another model to attach a picture.`;
  }
  if (!pictureTypes.includes(type)) return `“${name}” is not a PNG, JPEG, GIF or WebP picture.`;
  if (attached.reduce((total, picture) => total + picture.size, size) > mostBytes) {
    return `“${name}” is too large: a message takes 20 MB of pictures in all.`;
  }
  if (attached.length >= mostPictures) return `A message takes at most ${mostPictures} pictures.`;
}

export function detach(pipeline: string, pictures: Picture[]) {
  useWaiting.setState({ [pipeline]: attachedTo(pipeline).filter((kept) => !pictures.includes(kept)) });
}

/** Gets a picture back from the server, to send it again. */
export async function fetchAttachment(url: string) {
  const { data } = await readEncoded(await (await fetch(url)).blob());
  return { data };
}

const isTable = ({ name }: File) => /\.([ctp]sv|tab|xls[xm]?|parquet|pq|(nd)?json|jsonl)$/i.test(name);

/** Props for an element on which dropped files are attached. Tables are data, as anywhere, so no model reads them. */
export function useChatDrop(pipeline: string) {
  const [dropping, setDropping] = useState(false);
  const withFiles = (handle: (files: File[]) => void) => (event: DragEvent) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setDropping(event.type === "dragover");
    handle([...event.dataTransfer.files]);
  };
  return {
    "data-takes-drops": true,
    "data-dropping": dropping,
    onDragOver: withFiles(() => {}),
    onDragLeave: () => setDropping(false),
    onDrop: withFiles((files) => {
      attach(
        pipeline,
        files.filter((file) => !isTable(file)),
      );
      if (files.some(isTable)) upload(files.filter(isTable));
    }),
  };
}
