import { queryOptions } from "@tanstack/react-query";
import { parse, stringify } from "lossless-json";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Resource } from "@/api/schema";

export const typesQuery = queryOptions({
  queryKey: ["resource types"],
  queryFn: async () => (await unwrap(api.GET("/api/resource-types"))).types,
});

const at = (path: string) => ({ params: { query: { path } } });

// A form starts from what is deployed now, and numbers in a value keep every digit.
export const resourceQuery = (path: string) =>
  queryOptions({
    queryKey: ["resource", path],
    queryFn: async () =>
      parse(await unwrap(api.GET("/api/resource", { ...at(path), parseAs: "text" }))) as Resource,
    gcTime: 0,
  });

export const saveResource = (body: Resource) =>
  unwrap(api.PUT("/api/resource", { body, bodySerializer: (value) => stringify(value) }));

export const variableQuery = (path: string) =>
  queryOptions({
    queryKey: ["variable", path],
    queryFn: () => unwrap(api.GET("/api/variable", at(path))),
    gcTime: 0,
  });

/** Saving replaces what is at a path, so a new one must not take another's. */
export async function refuseTaken(kind: "resource" | "variable", path: string) {
  const { response } = await api.GET(`/api/${kind}`, at(path));
  if (response.ok) throw new Error(`There is already a ${kind} “${path}”.`);
}
