import { useSession } from "@/core/session";

/** The fork that this tab is in, if it is in one. Its id as a workspace is `PARENT~NAME`. */
export function useFork(): { parent: string; name: string } | undefined {
  const [parent = "", name] = useSession().workspace.split("~");
  return name ? { parent, name } : undefined;
}
