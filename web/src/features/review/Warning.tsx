import type { Diagnostic } from "@/api/schema";
import { capitalised } from "@/core/format";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import { titleOf } from "../canvas/looks";
import { useEditor } from "../editor/context";
import styles from "./Review.module.css";
import { useFix } from "./warnings";

interface Props {
  warning: Diagnostic;
  /** The code that its fixes edit. Without it they cannot be pressed. */
  code?: string;
}

/** A finding about one step, with its fixes. */
export function Warning({ warning: { node: id, severity, message, hint, fixes }, code }: Props) {
  const { version, select } = useEditor();
  const apply = useFix();
  const node = version?.graph.nodes.find((step) => step.id === id);
  const buttons = fixes?.map((fix) => (
    <Button
      key={fix.title}
      isPending={!code || apply.isPending}
      onPress={() => code && apply.mutate({ code, fix })}
    >
      <span className="truncate">{fix.title}</span>
    </Button>
  ));
  return (
    <div className={styles.warning}>
      <Notice tone={severity === "error" ? "danger" : "warning"} actions={buttons}>
        {node && (
          <>
            <button type="button" className={styles.link} onClick={() => select(node.id)}>
              {titleOf(node)}
            </button>
            {": "}
          </>
        )}
        {node ? message : capitalised(message)}. {hint && <span className="muted">{capitalised(hint)}</span>}
      </Notice>
    </div>
  );
}
