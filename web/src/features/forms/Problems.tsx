import { CircleAlert, CircleDashed, TriangleAlert } from "lucide-react";
import type { FormProblem } from "@/api/schema";
import styles from "./Form.module.css";

const looks = {
  error: { tone: "danger", Icon: CircleAlert },
  warning: { tone: "warning", Icon: TriangleAlert },
  incomplete: { tone: "neutral", Icon: CircleDashed },
};

export function Problems({ problems }: { problems: FormProblem[] }) {
  const distinct = new Map(problems.map((problem) => [problem.message, problem]));
  return [...distinct.values()].map(({ severity, message, hint }) => {
    const { tone, Icon } = looks[severity];
    return (
      <p key={message} className={styles.problem} data-tone={tone} role="status">
        <Icon />
        <span>
          {message}
          {hint && <span className={styles.hint}>{hint}</span>}
        </span>
      </p>
    );
  });
}
