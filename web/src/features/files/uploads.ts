import { create } from "zustand";
import { api } from "@/api/client";
import { Refused, unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import type { ImportedFlow } from "@/api/schema";
import { usePreferences } from "@/core/preferences";
import { toast } from "@/ui/Toasts";
import { filesQuery, named, refreshFiles } from "./queries";

/** A file that is offered in place of the one with a name. */
export interface Replacement {
  id: number;
  name: string;
  file: File;
}

interface Uploads {
  sending: File[];
  /** They are put to the user one at a time. */
  replacements: Replacement[];
  /** The names of the files whose columns are on show. A new file opens by itself. */
  expanded: string[];
  /** The flows whose import has something to tell. They too come one at a time. */
  imported: ImportedFlow[];
}

export const useUploads = create<Uploads>(() => ({
  sending: [],
  replacements: [],
  expanded: [],
  imported: [],
}));

export function setExpanded(name: string, isExpanded: boolean) {
  useUploads.setState(({ expanded }) => ({
    expanded: isExpanded ? [...expanded, name] : expanded.filter((other) => other !== name),
  }));
}

let lastReplacement = 0;

export function offerReplacement(name: string, file: File) {
  useUploads.setState(({ replacements }) => ({
    replacements: [...replacements, { id: ++lastReplacement, name, file }],
  }));
}

export function settleReplacement({ id }: Replacement) {
  useUploads.setState(({ replacements }) => ({
    replacements: replacements.filter((other) => other.id !== id),
  }));
}

/** Uploads one file after another, which leaves the browser connections for saving and previews. */
export async function upload(files: File[]) {
  usePreferences.setState({ sidebarOpen: true });
  useUploads.setState(({ sending }) => ({ sending: [...sending, ...files] }));
  for (const file of files) {
    try {
      // Asking first spares sending a large file only to have it refused.
      if (await exists(file)) offerReplacement(file.name, file);
      else await send(file);
    } catch (error) {
      toast("danger", error instanceof Refused ? error.message : `“${file.name}” could not be uploaded.`);
    }
    useUploads.setState(({ sending }) => ({ sending: sending.filter((other) => other !== file) }));
  }
}

async function exists(file: File): Promise<boolean> {
  return (await queryClient.fetchQuery(filesQuery)).some(({ name }) => name === file.name);
}

/** The options that send a file's own bytes as a request's body. */
export const asBody = (file: Blob) => ({
  headers: { "Content-Type": "application/octet-stream" },
  body: "",
  bodySerializer: () => file,
});

async function send(file: File) {
  await unwrap(api.POST("/api/files", { ...named(file.name), ...asBody(file) }));
  setExpanded(file.name, true);
  await refreshFiles();
}
