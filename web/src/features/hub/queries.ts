import { queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";

export const hubKey = "hub";

/** The scripts of the hub and the workspace that fit some words, or with none all of the hub's. */
export const hubQuery = (words = "") =>
  queryOptions({
    queryKey: [hubKey, "search", words],
    queryFn: ({ signal }) => {
      const query = words ? { search: words.slice(0, 500), limit: 12 } : {};
      return unwrap(api.GET("/api/hub", { params: { query }, signal }));
    },
    staleTime: 10_000,
  });

export const hubCode = async (path: string) =>
  (await unwrap(api.GET("/api/hub/script", { params: { query: { path } } }))).code;
