import { useQuery } from "@tanstack/react-query";
import type { Diagnostic } from "@/api/schema";
import { LanguagePane } from "../code/LanguagePane";
import { codeFile } from "../scripts/LanguageChoice";
import { languagesQuery } from "../scripts/languages";
import { FilesPreview, type PreviewProps } from "./Preview";

const noProblems: Diagnostic[] = [];

export default function ScriptPreview({ files }: PreviewProps) {
  const { data: languages, isPending } = useQuery(languagesQuery);
  const language = languages?.find((known) => codeFile(known) in files);
  if (!language) return !isPending && <FilesPreview files={files} />;
  const text = files[codeFile(language)] ?? "";
  return (
    <LanguagePane
      label="Code"
      language={language.name}
      text={text}
      checkedText={text}
      diagnostics={noProblems}
    />
  );
}
