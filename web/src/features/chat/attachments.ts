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

/** Says what was not attached, and why. */
interface Remark {
  tone: "danger" | "warning";
  text: string;
}

const useAllRemarks = create<Record<string, Remark[]>>(() => ({}));
const noRemarks: Remark[] = [];

export const useRemarks = (chat: string) => useAllRemarks((all) => all[chat] ?? noRemarks);

export function remark(chat: string, tone: Remark["tone"], text: string) {
  useAllRemarks.setState(({ [chat]: made = noRemarks }) => ({
    [chat]: [...made.filter((other) => other.text !== text), { tone, text }],
  }));
}

export function dismissRemarks(chat: string, gone: Remark[]) {
  useAllRemarks.setState(({ [chat]: made = noRemarks }) => ({
    [chat]: made.filter((kept) => !gone.includes(kept)),
  }));
}

export function moveAttached(from: string, to: string) {
  useAllRemarks.setState(({ [from]: made = noRemarks }) => ({ [from]: noRemarks, [to]: made }));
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
export function useChatDrop(chat: string, onFolders: (folders: FileSystemDirectoryEntry[]) => void) {
  const [dropping, setDropping] = useState(false);
  const withFiles = (handle?: (items: DataTransferItem[]) => void) => (event: DragEvent) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setDropping(event.type === "dragover");
    handle?.([...event.dataTransfer.items]);
  };
  async function take(items: DataTransferItem[]) {
    const folders: FileSystemDirectoryEntry[] = [];
    const files: File[] = [];
    for (const item of items) {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      if (entry?.isDirectory) folders.push(entry as FileSystemDirectoryEntry);
      else if (file) files.push(file);
    }
    // A folder makes a new chat, which takes along the files that are attached by then.
    await attach(chat, files);
    if (folders.length > 0) onFolders(folders);
  }
  return {
    "data-takes-drops": true,
    "data-dropping": dropping,
    onDragOver: withFiles(),
    onDragLeave: () => setDropping(false),
    onDrop: withFiles(take),
  };
}
