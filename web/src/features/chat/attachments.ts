import { type ClipboardEvent, type DragEvent, useState } from "react";
import { create } from "zustand";

/** A file that waits in the composer. A table goes nowhere until the user has said how. */
export interface Attachment {
  kind: "picture" | "text" | "table";
  file: File;
  /** Tells it from others with its name: every pasted screenshot has the same. */
  id: number;
  /** A picture's data URL. */
  url?: string;
}

const useWaiting = create<Record<string, Attachment[]>>(() => ({}));
const none: Attachment[] = [];

export const useAttached = (chat: string) => useWaiting((waiting) => waiting[chat] ?? none);

export function changeAttached(chat: string, change: (attached: Attachment[]) => Attachment[]) {
  useWaiting.setState((waiting) => ({ [chat]: change(waiting[chat] ?? none) }));
}

export function moveAttached(from: string, to: string) {
  useWaiting.setState(({ [from]: attached = none }) => ({ [from]: none, [to]: attached }));
}

export function detach(chat: string, gone: Attachment[]) {
  changeAttached(chat, (attached) => attached.filter((kept) => !gone.includes(kept)));
}

export async function attach(chat: string, files: File[]) {
  await (await import("./admit")).admitAll(chat, files);
}

/** Cells copied from a spreadsheet come with a picture of themselves, which must not be attached. */
export function attachPasted(chat: string, event: ClipboardEvent) {
  const { files, types } = event.clipboardData;
  if (files.length === 0 || types.includes("text/plain")) return;
  event.preventDefault();
  attach(chat, [...files]);
}

/** Props for an element on which dropped files and folders are attached. */
export function useChatDrop(chat: string, onFolder: (folder: FileSystemDirectoryEntry) => void) {
  const [dropping, setDropping] = useState(false);
  const withFiles = (handle?: (items: DataTransferItem[]) => void) => (event: DragEvent) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setDropping(event.type === "dragover");
    handle?.([...event.dataTransfer.items]);
  };
  function take(items: DataTransferItem[]) {
    const files: File[] = [];
    for (const item of items) {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      if (entry?.isDirectory) onFolder(entry as FileSystemDirectoryEntry);
      else if (file) files.push(file);
    }
    attach(chat, files);
  }
  return {
    "data-takes-drops": true,
    "data-dropping": dropping,
    onDragOver: withFiles(),
    onDragLeave: () => setDropping(false),
    onDrop: withFiles(take),
  };
}
