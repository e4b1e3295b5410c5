import { useMutation } from "@tanstack/react-query";
import { Flag } from "lucide-react";
import type { Node } from "@/api/schema";
import { typeLabel } from "@/core/columns";
import { Button } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { Badge } from "@/ui/Status";
import { useEditor } from "../editor/context";
import styles from "./Inspector.module.css";

/** The columns that a step gives, and whether they are the pipeline's result. */
export function Outputs({ step }: { step: Node }) {
  const { edit, version } = useEditor();
  const setResult = useMutation({
    mutationFn: (port: number) => edit({ set_result: { node: step.id, port } }),
  });
  const result = version?.graph.result;
  return step.outputs.map(({ name, columns, open }, port) => {
    const title = step.outputs.length > 1 ? `Columns of ${name || `output ${port + 1}`}` : "Output columns";
    return (
      <div key={title} className={styles.output}>
        <Disclosure title={open && columns.length === 0 ? title : `${title} (${columns.length})`}>
          <dl className={styles.columns}>
            {columns.map(({ name, type }) => (
              <div key={name}>
                <dt className="truncate">{name}</dt>
                <dd className="muted">{typeLabel(type)}</dd>
              </div>
            ))}
          </dl>
          {open && <p className="muted">They are known once this step and those before it are complete.</p>}
        </Disclosure>
        {result?.node === step.id && result.port === port ? (
          <Badge tone="accent" icon={Flag}>
            The pipeline's result
          </Badge>
        ) : (
          <Button icon={Flag} onPress={() => setResult.mutate(port)}>
            Make this the result
          </Button>
        )}
      </div>
    );
  });
}
