import createClient from "openapi-fetch";
import type { paths } from "./schema";

/** The page's own folder, so that the API is found behind a proxy at a sub-path too. */
export const baseUrl = new URL(".", document.baseURI).href;

/**
 * Whose work this tab shows. The address may name the workspace, and the first session settles both for good:
 * another user or workspace is another load of the page, so nothing that was fetched or typed crosses over.
 */
export const tab = { user: "", workspace: new URLSearchParams(location.search).get("workspace") ?? "" };

export const api = createClient<paths>({ baseUrl });

api.use({
  onRequest({ request, schemaPath }) {
    const { headers } = request;
    if (!headers.has("Headrace-Workspace")) headers.set("Headrace-Workspace", encodeURI(tab.workspace));
    // Tabs share a cookie, so another one may have signed in as someone else.
    if (schemaPath !== "/api/session") headers.set("Headrace-User", tab.user);
  },
});

/** The address of a route, such as `files/download`, for what cannot send headers: a link, a picture, a socket. */
export function apiUrl(path: string, query: Record<string, string> = {}): string {
  return `${baseUrl}api/${path}?${new URLSearchParams({ ...query, workspace: tab.workspace })}`;
}

/** The address that opens a workspace or a fork, at a route if one is given. */
export function workspaceHref(workspace: string, route = ""): string {
  return `${baseUrl}?${new URLSearchParams({ workspace })}${route}`;
}

/** A key in the browser's storage that is this user's, in this workspace. The first of each have the bare name. */
export function ownKey(name: string): string {
  const scope = `${tab.user}/${tab.workspace}`;
  return scope === "admin/default" ? name : `${name}@${scope}`;
}
