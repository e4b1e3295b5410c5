import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { formatCount } from "@/core/format";
import { isTable, textFault } from "./admit";
import { remark } from "./attachments";
import { encode } from "./encode";
import type { Subject } from "./subject";

const mostFiles = 2000;
const mostBytes = 20 * 2 ** 20;

/** A folder that was dropped, or the files of one that was chosen. */
export type FolderSource = FileSystemDirectoryEntry | File[];

interface Found {
  /** Within the folder. */
  path: string;
  file: File;
}

interface Folder {
  name: string;
  kept: Found[];
  skipped: string[];
}

/** These hold secrets or other people's code. */
const isHidden = (name: string) => /^(\.|node_modules$|__pycache__$)/.test(name);

async function* walk(folder: FileSystemDirectoryEntry, prefix = ""): AsyncGenerator<Found> {
  const reader = folder.createReader();
  const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length > 0; batch = await next()) {
    for (const entry of batch.filter(({ name }) => !isHidden(name))) {
      const path = prefix + entry.name;
      if (entry.isDirectory) yield* walk(entry as FileSystemDirectoryEntry, `${path}/`);
      else
        yield {
          path,
          file: await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
        };
    }
  }
}

function listed(files: File[]): Found[] {
  return files.flatMap((file) => {
    const parts = file.webkitRelativePath.split("/").slice(1);
    return parts.some(isHidden) ? [] : [{ path: parts.join("/"), file }];
  });
}

/** Finds a folder's text files. Tables are data, which no model reads unless the user says so of each. */
async function readFolder(from: FolderSource): Promise<Folder> {
  const name = Array.isArray(from) ? (from[0]?.webkitRelativePath.split("/")[0] ?? "") : from.name;
  const folder: Folder = { name, kept: [], skipped: [] };
  let bytes = 0;
  for await (const found of Array.isArray(from) ? listed(from) : walk(from)) {
    if (isTable(found.path) || (await textFault(found.file))) {
      folder.skipped.push(found.path);
      continue;
    }
    bytes += found.file.size;
    if (folder.kept.push(found) > mostFiles || bytes > mostBytes) {
      throw new Error(`“${name}” is too large: a folder may have 2,000 text files, with 20 MB in all.`);
    }
  }
  if (folder.kept.length === 0)
    throw new Error(`“${name}” has no text files, apart from any tables and hidden ones.`);
  return folder;
}

const mostNamed = 5;

async function sendFolder(chat: string, { name, kept, skipped }: Folder) {
  const files = await Promise.all(kept.map(({ file, path }) => encode(file, path)));
  const params = { path: { chat, folder: name } };
  await unwrap(api.PUT("/api/chats/{chat}/folders/{folder}", { params, body: { files } }));
  if (skipped.length === 0) return;
  const names = skipped.slice(0, mostNamed).join(", ") + (skipped.length > mostNamed ? "…" : ".");
  remark(
    chat,
    "warning",
    `“${name}” is attached without ${formatCount(skipped.length, "file")} (tables, not text, or over 1 MB): ${names}`,
  );
}

/** Attaches the folders that are within the limits, all to one chat, and names the others. */
export async function attachFolders({ id, begin }: Subject, sources: FolderSource[]) {
  let chat = id;
  for (const source of sources) {
    try {
      const folder = await readFolder(source);
      if (begin && chat === id) chat = await begin();
      await sendFolder(chat, folder);
    } catch (error) {
      remark(chat, "danger", (error as Error).message);
    }
  }
}
