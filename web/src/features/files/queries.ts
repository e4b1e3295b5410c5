import { queryOptions, useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { File as DataFile } from "@/api/schema";
import { openPipelines } from "@/core/draft/open";
import { lang } from "@/core/lang/client";

export const named = (name: string) => ({ params: { query: { name } } });

export const filesQuery = queryOptions({
  queryKey: ["files"],
  queryFn: async () => (await unwrap(api.GET("/api/files"))).files,
});

export const descriptionQuery = ({ name, size, modified }: DataFile) =>
  queryOptions({
    queryKey: ["description", name, size, modified],
    queryFn: ({ signal }) => unwrap(api.GET("/api/files/description", { ...named(name), signal })),
    // A pipeline may since have said what its encoding is.
    staleTime: ({ state }) => (state.data?.columns.length === 0 ? 0 : Number.POSITIVE_INFINITY),
  });

/** The arguments that were worked out from a file, if it is one of the list and the server is there to ask. */
export async function foundIn(name: string | undefined) {
  const file = queryClient.getQueryData(filesQuery.queryKey)?.find((listed) => listed.name === name);
  const description = file && (await queryClient.fetchQuery(descriptionQuery(file)).catch(() => undefined));
  return description?.arguments;
}

/** Which pipelines read and write each file. It is found anew each time that it is shown. */
export const usesQuery = queryOptions({
  queryKey: ["files", "uses"],
  queryFn: async ({ signal }) => (await unwrap(api.GET("/api/files/uses", { signal }))).uses,
  staleTime: 0,
});

export const refreshFiles = () => queryClient.invalidateQueries(filesQuery);

onEvent("files", refreshFiles);
onEvent("run", (run) => run.written?.length && refreshFiles());

export function useDeleteFile({ name }: Pick<DataFile, "name">) {
  return useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/files", named(name))),
    onSuccess: refreshFiles,
  });
}

/** Adds a step that reads a file, with the settings that were worked out from it pinned. */
export function useAddReader(pipeline: string | undefined) {
  return useMutation({
    async mutationFn(file: DataFile) {
      const description = await queryClient.fetchQuery(descriptionQuery(file));
      const add_reader = { path: file.name, format: file.format, arguments: description.arguments };
      const draft = openPipelines.get(pipeline ?? "")?.draft;
      await draft?.change(async (files) => (await lang.edit({ files, add_reader })).files);
    },
  });
}
