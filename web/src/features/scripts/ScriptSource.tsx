import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Code, Diagnostic, Span } from "@/api/schema";
import { Notice } from "@/ui/Status";
import { LanguagePane } from "../code/LanguagePane";
import { Problems } from "../code/Problems";
import { languagesQuery } from "./languages";
import styles from "./Scripts.module.css";
import { useSignature } from "./signature";

interface Props extends Code {
  label: string;
  onChange(code: string): void;
}

const noProblems: Diagnostic[] = [];

/** A script's code with its problems, for a script of its own and for a workflow's inline step. It fills a column. */
export function ScriptSource({ label, language, code, entry, onChange }: Props) {
  const signature = useSignature(language, code, entry);
  const { data: languages } = useQuery(languagesQuery);
  const [cursor, setCursor] = useState<Span>();
  const { diagnostics = noProblems } = signature;
  const lack =
    languages?.find(({ name }) => name === language)?.missing ??
    signature.missing ??
    signature.error?.message;
  return (
    <>
      {lack && (
        <div className={styles.lack}>
          <Notice tone="warning">
            {lack.split("`").map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}
          </Notice>
        </div>
      )}
      <LanguagePane
        {...{ label, language, onChange, diagnostics, cursor }}
        text={code}
        checkedText={signature.code ?? ""}
      />
      <Problems diagnostics={diagnostics} onReveal={(span) => setCursor({ ...span })} />
    </>
  );
}
