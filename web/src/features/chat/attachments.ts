import { type DragEvent, useState } from "react";
import { create } from "zustand";
import { queryClient } from "@/api/queries";
import { toast } from "@/ui/Toasts";
import { upload } from "../files/uploads";
import { modelQuery } from "../settings/queries";

export interface Picture {
  id: number;
  name: string;
  size: number;
  /** A data URL, and its base64 alone. */
  url: string;
  data: string;
}

export const pictureTypes = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const mostPictures = 8;
const mostBytes = 20 * 2 ** 20;

/** The pictures that wait to be sent, by pipeline. */
const useWaiting = create<Record<string, Picture[]>>(() => ({}));
const none: Picture[] = [];
let lastId = 0;

export const useAttached = (pipeline: string) => useWaiting((waiting) => waiting[pipeline] ?? none);

const attachedTo = (pipeline: string) => useWaiting.getState()[pipeline] ?? none;

export async function attach(pipeline: string, files: File[]) {
  for (const file of files) {
    const refusal = refusalOf(file, attachedTo(pipeline));
    try {
      if (refusal) throw new Error(refusal);
      const picture = { id: ++lastId, name: file.name, size: file.size, ...(await read(file)) };
      useWaiting.setState({ [pipeline]: [...attachedTo(pipeline), picture] });
    } catch (error) {
      toast("warning", (error as Error).message);
    }
  }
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
  const { data } = await read(await (await fetch(url)).blob());
  return { data };
}

function read(blob: Blob): Promise<Pick<Picture, "url" | "data">> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => {
      const url = String(reader.result);
      resolve({ url, data: url.slice(url.indexOf(",") + 1) });
    };
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** Props for an element on which dropped pictures are attached. Other files are data, as anywhere. */
export function usePictureDrop(pipeline: string) {
  const [dropping, setDropping] = useState(false);
  const withFiles = (handle: (files: File[]) => void) => (event: DragEvent) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setDropping(event.type === "dragover");
    handle([...event.dataTransfer.files]);
  };
  const isPicture = ({ type }: File) => type.startsWith("image/");
  return {
    "data-takes-drops": true,
    "data-dropping": dropping,
    onDragOver: withFiles(() => {}),
    onDragLeave: () => setDropping(false),
    onDrop: withFiles((files) => {
      attach(pipeline, files.filter(isPicture));
      if (!files.every(isPicture)) upload(files.filter((file) => !isPicture(file)));
    }),
  };
}
