import { create } from "zustand";
import { api } from "@/api/client";
import { Refused, unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import { usePreferences } from "@/core/preferences";
import { toast } from "@/ui/Toasts";
import { filesQuery, refreshFiles } from "./queries";

interface Uploads {
  sending: File[];
  /** Files whose names are taken, waiting for leave to replace. */
  clashing: File[];
  /** The names of the files whose columns are on show. A new file opens by itself. */
  expanded: string[];
}

export const useUploads = create<Uploads>(() => ({ sending: [], clashing: [], expanded: [] }));

export function setExpanded(name: string, isExpanded: boolean) {
  useUploads.setState(({ expanded }) => ({
    expanded: isExpanded ? [...expanded, name] : expanded.filter((other) => other !== name),
  }));
}

/** Uploads one file after another, which leaves the browser connections for saving and previews. */
export async function upload(files: File[], replace = false) {
  usePreferences.setState({ sidebarOpen: true });
  useUploads.setState(({ sending }) => ({ sending: [...sending, ...files] }));
  const clashes: File[] = [];
  for (const file of files) {
    try {
      // Asking first spares sending a large file only to have it refused.
      if (!replace && (await exists(file))) clashes.push(file);
      else await send(file, replace);
    } catch (error) {
      toast("danger", error instanceof Refused ? error.message : `“${file.name}” could not be uploaded.`);
    }
    useUploads.setState(({ sending }) => ({ sending: sending.filter((other) => other !== file) }));
  }
  useUploads.setState(({ clashing }) => ({ clashing: [...clashing, ...clashes] }));
}

async function exists(file: File): Promise<boolean> {
  return (await queryClient.fetchQuery(filesQuery)).some(({ name }) => name === file.name);
}

async function send(file: File, replace: boolean) {
  await unwrap(
    api.POST("/api/files", {
      params: { query: { name: file.name, replace } },
      headers: { "Content-Type": "application/octet-stream" },
      body: "",
      bodySerializer: () => file,
    }),
  );
  setExpanded(file.name, true);
  await refreshFiles();
}
