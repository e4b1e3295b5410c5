import { CircleAlert, CircleDashed, TriangleAlert, Wrench } from "lucide-react";
import type { Diagnostic, Fix, Span } from "@/api/schema";
import { formatCount } from "@/core/format";
import { Button } from "@/ui/Button";
import styles from "./Problems.module.css";

interface Props {
  diagnostics: Diagnostic[];
  onReveal: (span: Span) => void;
  onFix?: (fix: Fix) => void;
}

const looks = {
  error: { icon: CircleAlert, tone: "danger" },
  incomplete: { icon: CircleDashed, tone: "warning" },
  warning: { icon: TriangleAlert, tone: "warning" },
};

const mostListed = 50;

export function Problems({ diagnostics, onReveal, onFix }: Props) {
  if (diagnostics.length === 0) return null;
  return (
    <ul className={styles.problems} aria-label="Problems">
      {diagnostics.slice(0, mostListed).map(({ severity, message, hint, line, span, fixes = [] }) => {
        const { icon: Icon, tone } = looks[severity];
        return (
          <li key={`${span.start} ${message}`} data-tone={tone}>
            <button type="button" className={styles.problem} onClick={() => onReveal(span)}>
              <Icon role="img" aria-label={severity} />
              <span className="spacer">
                {message}
                {hint && <span className={styles.hint}>{hint}</span>}
              </span>
              <span className={styles.line}>Line {line}</span>
            </button>
            {onFix && fixes.length > 0 && (
              <div className={styles.fixes}>
                {fixes.map((fix) => (
                  <Button key={fix.title} icon={Wrench} onPress={() => onFix(fix)}>
                    <span className="truncate">{fix.title}</span>
                  </Button>
                ))}
              </div>
            )}
          </li>
        );
      })}
      {diagnostics.length > mostListed && (
        <li className={styles.problem}>and {formatCount(diagnostics.length - mostListed, "more problem")}</li>
      )}
    </ul>
  );
}
