import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Draft } from "@/core/draft/draft";
import { useSession } from "@/core/session";
import type { Values } from "../values/SchemaForm";
import { type RunRequest, runQuery, startRun } from "./queries";

export type Test = ReturnType<typeof useTest>;

/** An item's runs from its own page: the inputs as typed, and the user's latest run, from an earlier visit too. */
export function useTest(draft: Draft) {
  const { user } = useSession();
  const { data: earlier } = useQuery({
    queryKey: ["last test", draft.id],
    queryFn: async () => {
      const query = { item: draft.id, user, trigger: ["manual" as const], limit: 1 };
      return (await unwrap(api.GET("/api/runs", { params: { query } }))).runs[0]?.id ?? "";
    },
    gcTime: 0,
  });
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
