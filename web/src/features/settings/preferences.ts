import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import type { Preferences } from "@/api/schema";

const preferencesQuery = queryOptions({
  queryKey: ["copilot preferences"],
  queryFn: () => unwrap(api.GET("/api/copilot/preferences")),
});

export const variants: Record<Preferences["variant"], { title: string; note: string }> = {
  live: { title: "Live", note: "Applies and tries each edit" },
  staged: { title: "Staged", note: "A step a round, for you to accept" },
  single: { title: "Single-shot", note: "All at once, for you to accept" },
};

/** How the copilot works for this user, in every pipeline. A change shows at once. */
export function useCopilotPreferences(enabled = true) {
  const { data: preferences } = useQuery({ ...preferencesQuery, enabled });
  const save = useMutation({
    scope: { id: "copilot preferences" },
    mutationFn: (body: Preferences) => unwrap(api.PUT("/api/copilot/preferences", { body })),
    onError: () => queryClient.invalidateQueries(preferencesQuery),
  });
  function change(patch: Partial<Preferences>) {
    const changed = queryClient.setQueryData(preferencesQuery.queryKey, (old) => old && { ...old, ...patch });
    if (changed) save.mutate(changed);
  }
  return { preferences, change };
}
