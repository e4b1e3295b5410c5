import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { stepEvents, useRefetchOn } from "@/core/useRefetchOn";
import { Badge } from "@/ui/Status";

/** How many approvals wait for this user. */
export function InboxCount() {
  const { data, refetch } = useQuery({
    queryKey: ["inbox count"],
    queryFn: () => unwrap(api.GET("/api/approvals", { params: { query: { limit: 100 } } })),
  });
  useRefetchOn(stepEvents, refetch);
  const count = data?.approvals.filter(({ refusal }) => !refusal).length;
  return (
    Boolean(count) && (
      <>
        <span className="spacer" />
        <Badge tone="accent">
          {count}
          {data?.next && "+"}
        </Badge>
      </>
    )
  );
}
