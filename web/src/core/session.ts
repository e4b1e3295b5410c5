import { queryOptions, useSuspenseQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { sessionKey } from "@/api/queries";
import type { Session } from "@/api/schema";

export const sessionQuery = queryOptions({
  queryKey: sessionKey,
  queryFn: () => unwrap(api.GET("/api/session")),
});

/** Who is signed in. The shell shows nothing else until that is known. */
export function useSession() {
  return useSuspenseQuery(sessionQuery).data;
}

export type Permission = Session["permissions"][number];

/** Whether to offer an act. The server decides whether to allow it. */
export function useMay(permission: Permission): boolean {
  return useSession().permissions.includes(permission);
}
