import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Picker } from "../commands/Picker";
import { itemHref, kinds } from "./kinds";
import { itemsQuery } from "./queries";

/** Finds an item by its path, its summary or what is in it. */
export default function ItemFinder({ onClose }: { onClose: () => void }) {
  const [search, setSearch] = useState("");
  const { data, error, isPlaceholderData } = useQuery({
    ...itemsQuery({ search, limit: 30 }),
    staleTime: 0,
    gcTime: 0,
  });
  const choices = (data?.items ?? []).map((item) => ({
    id: item.id,
    group: "Items",
    title: item.path,
    detail: item.summary,
    icon: kinds[item.kind].icon,
    aside: <span className="muted">{kinds[item.kind].title}</span>,
    choose: () => location.assign(itemHref(item)),
  }));
  return (
    <Picker
      title="Go to an item"
      placeholder="Search names and contents…"
      choices={choices}
      empty={error?.message ?? (data ? undefined : "Searching…")}
      remote={{ onSearch: setSearch, isCurrent: data !== undefined && !isPlaceholderData }}
      onClose={onClose}
    />
  );
}
