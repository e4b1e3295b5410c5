import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { fromCursor, usePaged } from "./paged";

// The lists that more than one section shows or chooses from.

export function useMembers() {
  return usePaged(
    ["members"],
    (cursor) => unwrap(api.GET("/api/members", fromCursor(cursor))),
    (page) => page.members,
  );
}

export function useGroups() {
  return usePaged(
    ["groups"],
    (cursor) => unwrap(api.GET("/api/groups", fromCursor(cursor))),
    (page) => page.groups,
  );
}

export function useUsers() {
  return usePaged(
    ["users"],
    (cursor) => unwrap(api.GET("/api/users", fromCursor(cursor))),
    (page) => page.users,
  );
}

export function useWorkspaces() {
  return usePaged(
    ["workspaces"],
    (cursor) => unwrap(api.GET("/api/workspaces", fromCursor(cursor))),
    (page) => page.workspaces,
  );
}
