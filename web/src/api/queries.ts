import { MutationCache, QueryClient, type QueryFilters } from "@tanstack/react-query";
import { toast } from "@/ui/Toasts";
import { api } from "./client";
import { isSignedOut } from "./errors";

declare module "@tanstack/react-query" {
  interface Register {
    /** `inline` marks an action whose view shows the error itself. */
    mutationMeta: { inline?: boolean };
  }
}

// Events keep the cache fresh, so nothing goes stale with time. The browser's idea of being
// online says nothing about a server on this machine, so requests are always tried.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      if (!isSignedOut(error) && !mutation.meta?.inline) toast("danger", error.message);
    },
  }),
});

/** Fetches again, even if a first fetch is under way: its answer may predate the news. */
export async function refresh(filters: QueryFilters) {
  await queryClient.cancelQueries(filters);
  await queryClient.invalidateQueries(filters);
}

export const sessionKey = ["session"];

/** Asks again who is signed in; the page gives way to the signed-out screen if nobody is. */
export function recheckSession() {
  queryClient.invalidateQueries({ queryKey: sessionKey }, { cancelRefetch: false });
}

api.use({
  onResponse({ response, schemaPath }) {
    if (response.status === 401 && schemaPath !== "/api/session") recheckSession();
  },
});
