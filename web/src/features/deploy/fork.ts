import { tab } from "@/api/client";

/** A fork's id as a workspace is `PARENT~NAME`. */
export function forkOf(workspace: string): { parent: string; name: string } | undefined {
  const [parent = "", name] = workspace.split("~");
  return name ? { parent, name } : undefined;
}

/** The fork that this tab is in, if it is in one. */
export const currentFork = () => forkOf(tab.workspace);
