import { autocompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { useQuery } from "@tanstack/react-query";
import { createContext, use, useMemo } from "react";
import { loadLanguage } from "./languages";
import { SourcePane, type SourceProps } from "./SourcePane";

/** What an editor adds to the panes within it. It must keep its identity. */
export const PaneExtension = createContext<Extension>([]);

/** Fetches what edits one language, and no other. */
export function useGrammar(language: string): Extension | undefined {
  return useQuery({
    queryKey: ["grammar", language],
    queryFn: () => loadLanguage(language),
    staleTime: "static",
    structuralSharing: false,
    throwOnError: true,
  }).data;
}

/** Code in any language of scripts, or YAML. */
export function LanguagePane({ language, ...props }: SourceProps & { language: string }) {
  const [grammar, added] = [useGrammar(language), use(PaneExtension)];
  const all = useMemo(() => grammar && [added, grammar, autocompletion()], [grammar, added]);
  return all ? <SourcePane {...props} language={all} /> : <div className="spacer" />;
}
