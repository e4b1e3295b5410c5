import { CodeBlock } from "@/ui/CodeBlock";
import { parseJson, toJson } from "../values/json";
import styles from "./Chat.module.css";

export function CallPart({ title, text }: { title: string; text?: string }) {
  return (
    text && (
      <div>
        <p className={styles.label}>{title}</p>
        <CodeBlock label={title} text={indent(text)} />
      </div>
    )
  );
}

/** Lays JSON out over lines. Any other text, such as an error or a result that was cut, stays as it is. */
function indent(text: string): string {
  try {
    return toJson(parseJson(text), 2);
  } catch {
    return text;
  }
}
