import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useId, useRef, useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Draft } from "@/core/draft/draft";
import { useSession } from "@/core/session";
import type { Values } from "../values/SchemaForm";
import { type RunRequest, runQuery, startRun } from "./queries";

export type Test = ReturnType<typeof useTest>;

function useLastTestId(item: string | undefined) {
  const { user } = useSession();
  return useQuery({
    queryKey: ["last test", item, useId()],
    queryFn: async () => {
      const query = { item, user, trigger: ["manual" as const], limit: 1 };
      return (await unwrap(api.GET("/api/runs", { params: { query } }))).runs[0]?.id ?? "";
    },
    enabled: item !== undefined,
    gcTime: 0,
  }).data;
}

/** The user's latest run of an item, as of when the calling view was opened. */
export const useLastTest = (item: string | undefined) => useQuery(runQuery(useLastTestId(item))).data;

/** An item's runs from its own page: the inputs as typed, and the user's latest run, from an earlier visit too. */
export function useTest(draft: Draft) {
  const earlier = useLastTestId(draft.id);
  const [started, setStarted] = useState<string>();
  const start = useMutation({
    meta: { inline: true },
    async mutationFn(request: RunRequest | Promise<RunRequest>) {
      await draft.save();
      return startRun({ item: draft.id, deployed: draft.state.item.read_only, ...(await request) });
    },
    onSuccess: ({ id }) => setStarted(id),
  });
  const { data: run } = useQuery(runQuery(started ?? earlier));

  const [inputs, setInputs] = useState<Values>({});
  const recalled = run?.id === earlier ? run?.inputs : undefined;
  useEffect(() => setInputs((typed) => ({ ...recalled, ...typed })), [recalled]);
  return { draft, run, start, inputs, setInputs, form: useRef<HTMLFormElement>(null) };
}
