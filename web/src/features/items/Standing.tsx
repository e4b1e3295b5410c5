import { Check, GitMerge, PencilLine } from "lucide-react";
import type { Summary } from "@/api/schema";
import { Badge } from "@/ui/Status";

/** How the user's view of an item stands to what is deployed. */
export function Standing({ item }: { item: Pick<Summary, "draft" | "stale" | "release"> }) {
  if (item.stale)
    return (
      <Badge tone="warning" icon={GitMerge}>
        Behind v{item.release}
      </Badge>
    );
  if (item.draft)
    return (
      <Badge tone="accent" icon={PencilLine}>
        Draft
      </Badge>
    );
  return (
    <Badge tone="success" icon={Check}>
      v{item.release}
    </Badge>
  );
}
