import { ChartColumn } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { formatNumber } from "@/core/format";
import { Badge } from "@/ui/Status";
import { ListTable } from "./ListTable";
import { fromCursor, usePaged } from "./paged";
import { Section } from "./Section";

export function AiUsage() {
  const [today, setToday] = useState<number>();
  const listing = usePaged(
    ["usage"],
    async (cursor) => {
      const page = await unwrap(api.GET("/api/model/usage", fromCursor(cursor)));
      setToday(page.today);
      return page;
    },
    ({ usage }) => usage,
  );
  return (
    <Section
      title="Usage"
      lead={today !== undefined && `${formatNumber(today)} tokens count against today’s budget.`}
    >
      <ListTable
        label="Usage"
        listing={listing}
        keyOf={({ day, user, model, own_key }) => [day, user, model, own_key].join()}
        columns={{
          day: ({ day }) => day,
          user: ({ user }) => user,
          model: ({ model, own_key }) => (
            <>
              {model} {own_key && <Badge tone="neutral">Own key</Badge>}
            </>
          ),
          requests: ({ requests }) => formatNumber(requests),
          "tokens in": ({ input_tokens }) => formatNumber(input_tokens),
          "tokens out": ({ output_tokens }) => formatNumber(output_tokens),
        }}
        empty={{ icon: ChartColumn, title: "Nothing spent yet" }}
      />
    </Section>
  );
}
