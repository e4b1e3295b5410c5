import { useQuery } from "@tanstack/react-query";
import type { PendingApproval } from "@/api/schema";
import { askingStepQuery } from "../runs/queries";
import { membersOf, toJson } from "../values/json";
import { ValueTree } from "../values/ValueTree";
import styles from "./Settings.module.css";

/** What is to be approved: the result of the step that asks. */
export function ApprovalSubject({ approval }: { approval: PendingApproval }) {
  const result = useQuery(askingStepQuery(approval)).data?.result;
  const nests = membersOf(result).length > 0;
  if (result == null || (!nests && ["{}", "[]"].includes(toJson(result)))) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section className={styles.subject} aria-label="What is to be approved" tabIndex={0}>
      {nests ? <ValueTree value={result} /> : typeof result === "string" ? result : toJson(result)}
    </section>
  );
}
