import { queryOptions, useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import type { ResourceSummary } from "@/api/schema";

/** The deployed resources of some types, all of them. */
export const connectionsQuery = (types: string[]) =>
  queryOptions({
    queryKey: ["connections", types],
    staleTime: 0,
    queryFn: async ({ signal }) => {
      const all: ResourceSummary[] = [];
      let cursor: string | undefined;
      do {
        const page = await unwrap(api.GET("/api/resources", { params: { query: { cursor } }, signal }));
        all.push(...page.resources.filter(({ type }) => types.includes(type)));
        cursor = page.next;
      } while (cursor);
      return all;
    },
  });

const fetchSchema = (path: string, fresh: boolean, signal?: AbortSignal) =>
  unwrap(api.GET("/api/connections/schema", { params: { query: { path, fresh } }, signal }));

export const schemaQuery = (path: string) =>
  queryOptions({
    queryKey: ["database schema", path],
    queryFn: ({ signal }) => fetchSchema(path, false, signal),
    staleTime: 0,
    retry: false,
  });

/** Asks the database again. Previews then do so too. */
export function useRefreshSchema(path: string) {
  return useMutation({
    mutationFn: () =>
      queryClient
        .fetchQuery({ ...schemaQuery(path), queryFn: () => fetchSchema(path, true) })
        .catch(() => null),
  });
}
