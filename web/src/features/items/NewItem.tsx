import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { itemHref, type Kind } from "./kinds";
import { Unopened } from "./Unopened";

/** Makes an item of a kind that needs no questions. Its address replaces this one, so that going back makes no other. */
export function NewItem({ kind }: { kind: Kind }) {
  const { mutate, error } = useMutation({
    meta: { inline: true },
    mutationFn: () => unwrap(api.POST("/api/items", { body: { kind } })),
    onSuccess: (item) => location.replace(itemHref(item)),
  });
  const asked = useRef(false);
  useEffect(() => {
    if (!asked.current) mutate();
    asked.current = true;
  }, [mutate]);
  return <Unopened query={{ error, refetch: () => mutate() }} />;
}
