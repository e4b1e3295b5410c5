import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import type { Code, ScriptSignature } from "@/api/schema";
import { useSettled } from "@/core/useSettled";
import { losslessly, unwrapLosslessly } from "../values/json";
import type { Schema } from "../values/schema";

const typingPause = 300;

/** What the server reads in a script when typing pauses. While the code has errors, its last schema stays. */
export function useSignature(language: string, typed: string, entry?: Code["entry"]) {
  const code = useSettled(typed, typingPause);
  const { data, error } = useQuery({
    queryKey: ["signature", language, entry, code],
    async queryFn({ signal }) {
      const call = api.POST("/api/scripts/signature", {
        body: { language, code, entry },
        signal,
        ...losslessly,
      });
      return { code, ...(await unwrapLosslessly<ScriptSignature>(call)) };
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const [schema, setSchema] = useState<Schema>();
  if (data?.schema && data.schema !== schema) setSchema(data.schema);
  return { ...data, schema, error };
}
