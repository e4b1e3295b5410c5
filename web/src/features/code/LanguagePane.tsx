import { autocompletion } from "@codemirror/autocomplete";
import { useQuery } from "@tanstack/react-query";
import { loadLanguage } from "./languages";
import { SourcePane, type SourceProps } from "./SourcePane";

/** Code in any language of scripts, or YAML. Only that language's grammar is fetched. */
export function LanguagePane({ language, ...props }: SourceProps & { language: string }) {
  const { data } = useQuery({
    queryKey: ["grammar", language],
    queryFn: async () => [await loadLanguage(language), autocompletion()],
    staleTime: "static",
    structuralSharing: false,
    throwOnError: true,
  });
  return data ? <SourcePane {...props} language={data} /> : <div className="spacer" />;
}
