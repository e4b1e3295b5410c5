import { useQuery } from "@tanstack/react-query";
import { Badge } from "@/ui/Status";
import { recentChatsQuery } from "./queries";

/** How many chats wait for this user. */
export function WaitingCount() {
  const count = useQuery(recentChatsQuery).data?.filter(({ status }) => status === "waiting").length;
  return (
    Boolean(count) && (
      <>
        <span className="spacer" />
        <Badge tone="warning">{count}</Badge>
      </>
    )
  );
}
