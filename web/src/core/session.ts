import { queryOptions, useSuspenseQuery } from "@tanstack/react-query";
import { api, tab, workspaceHref } from "@/api/client";
import { unwrap } from "@/api/errors";
import { sessionKey } from "@/api/queries";
import type { Membership, Session } from "@/api/schema";

/** Where a visit to the OpenID provider is to end, which sends every browser back to the front page. */
const returnKey = "headrace.return";

/** Leaves the page even if only the fragment differs, and leaves no link's secret in the history. */
export function loadAnew(address: string) {
  history.replaceState(null, "", address);
  location.reload();
}

export function leaveForProvider(url: string, returnTo = location.href) {
  sessionStorage.setItem(returnKey, returnTo);
  location.assign(url);
}

const returnTo = sessionStorage.getItem(returnKey);
sessionStorage.removeItem(returnKey);
if (returnTo && !location.hash && returnTo !== location.href) loadAnew(returnTo);

function settleTab({ user, workspace, workspaces }: Session) {
  if (tab.user && tab.user !== user) return location.reload();
  tab.user = user;
  tab.workspace ||= workspace;
  // An address that is passed on must say which workspace it means.
  if (workspaces.length > 1 && !location.search)
    history.replaceState(null, "", workspaceHref(tab.workspace, location.hash));
}

export const sessionQuery = queryOptions({
  queryKey: sessionKey,
  async queryFn() {
    const session = await unwrap(api.GET("/api/session"));
    settleTab(session);
    return session;
  },
});

/** Who is signed in. The shell shows nothing else until that is known. */
export function useSession() {
  return useSuspenseQuery(sessionQuery).data;
}

/** The tab's workspace, or the parent of its fork. */
export function useMembership(): Membership {
  const { workspace, workspaces } = useSession();
  const [id = ""] = workspace.split("~");
  return workspaces.find((open) => open.id === id) ?? { id, name: id, role: "operator" };
}

export type Permission = Session["permissions"][number];

/** Whether to offer an act. The server decides whether to allow it. */
export function useMay(permission: Permission): boolean {
  return useSession().permissions.includes(permission);
}
