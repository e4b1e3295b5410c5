import { tab } from "@/api/client";

/** The fork that this tab is in, if it is in one. Its id as a workspace is `PARENT~NAME`. */
export function currentFork(): { parent: string; name: string } | undefined {
  const [parent = "", name] = tab.workspace.split("~");
  return name ? { parent, name } : undefined;
}
