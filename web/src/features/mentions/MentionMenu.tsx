import { useQuery } from "@tanstack/react-query";
import { Braces, Database, Eye, GitCompareArrows } from "lucide-react";
import { useState } from "react";
import type { Mention } from "@/api/schema";
import { type MentionsProps, useSubject } from "../chat/subject";
import { type Choice, Picker } from "../commands/Picker";
import { search } from "../commands/search";
import { databases } from "../connections/names";
import { connectionsQuery } from "../connections/queries";
import { kinds } from "../items/kinds";
import { itemsQuery } from "../items/queries";
import { useLastTest } from "../runs/useTest";
import { chipOf, errorMention, schemaMention } from "./mentions";

/** What `@` offers: the open item's error and diff, schemas, and other items. */
export default function MentionMenu({ onPick, onClose }: MentionsProps) {
  const item = useSubject().draft?.state.item;
  const [query, setQuery] = useState("");
  const run = useLastTest(item?.id);
  const connections = useQuery(connectionsQuery([...databases, "graphql"]));
  const items = useQuery({
    ...itemsQuery({ search: query, kind: ["script", "workflow", "pipeline", "app", "schedule"], limit: 20 }),
    staleTime: 0,
    gcTime: 0,
  });
  const choice = (
    mention: Mention,
    looks: Pick<Choice, "group" | "icon" | "detail"> & { title?: string },
  ) => ({
    id: [mention.kind, mention.id, mention.path].join(),
    title: mention.label ?? "",
    ...looks,
    choose: () => onPick(chipOf(mention)),
  });

  const known: Choice[] = [];
  const group = `This ${item?.kind}`;
  if (run?.error) {
    const detail = `Sends: ${run.error.message.map(({ text }) => text).join("")}`;
    known.push(choice(errorMention(run.id), { group, icon: Eye, title: "Last error", detail }));
  }
  if (item?.release) {
    const mention = { kind: "diff", label: "Diff against the deployed version" };
    known.push(choice(mention, { group, icon: GitCompareArrows }));
  }
  for (const { path, type } of connections.data ?? []) {
    const [icon, detail] =
      type === "graphql" ? [Braces, "GraphQL schema"] : [Database, `Database schema, ${type}`];
    known.push(choice(schemaMention(path), { group: "Schemas", icon, title: path, detail }));
  }
  const others = (items.data?.items ?? [])
    .filter(({ id }) => id !== item?.id)
    .map(({ id, kind, path, summary }) =>
      choice(
        { kind: "item", id, label: `${kinds[kind].title} ${path}` },
        { group: "Items", icon: kinds[kind].icon, title: path, detail: summary || kinds[kind].title },
      ),
    );
  const isLoading = items.isPending || connections.isPending;
  return (
    <Picker
      title="Add context"
      placeholder="Add a schema, an item, the last error…"
      choices={[...(query.trim() ? search(known, query) : known), ...others]}
      empty={(items.error ?? connections.error)?.message ?? (isLoading ? "Searching…" : undefined)}
      remote={{ onSearch: setQuery, isCurrent: !isLoading && !items.isPlaceholderData }}
      onClose={onClose}
    />
  );
}
