import { create } from "zustand";
import { readEncoded } from "./dataUrl";

export interface TextFile {
  name: string;
  size: number;
  /** In base64. */
  data: string;
}

const mostFiles = 8;
const mostBytes = 2 ** 20;

/** The text files that wait to be sent, by chat. */
const useWaiting = create<Record<string, TextFile[]>>(() => ({}));
const none: TextFile[] = [];

export const useTextFiles = (chat: string) => useWaiting((waiting) => waiting[chat] ?? none);

const waitingIn = (chat: string) => useWaiting.getState()[chat] ?? none;

async function isText(file: File): Promise<boolean> {
  try {
    return !new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()).includes("\0");
  } catch {
    return false;
  }
}

/** A file takes the place of one with its name. */
export async function attachText(chat: string, file: File) {
  const { name, size } = file;
  if (size > mostBytes) throw new Error(`“${name}” is too large: a text file may have 1 MB.`);
  if (!(await isText(file))) throw new Error(`“${name}” is neither a picture nor text in UTF-8.`);
  const { data } = await readEncoded(file);
  const others = waitingIn(chat).filter((other) => other.name !== name);
  if (others.length >= mostFiles) throw new Error(`A message takes at most ${mostFiles} text files.`);
  useWaiting.setState({ [chat]: [...others, { name, size, data }] });
}

export function detachText(chat: string, files: TextFile[]) {
  useWaiting.setState({ [chat]: waitingIn(chat).filter((kept) => !files.includes(kept)) });
}
