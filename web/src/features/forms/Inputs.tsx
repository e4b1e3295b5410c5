import { useMutation } from "@tanstack/react-query";
import { Plus, Unlink } from "lucide-react";
import type { ReactNode } from "react";
import type { FormSource, Node, Port } from "@/api/schema";
import { capitalised } from "@/core/format";
import { Button, IconButton } from "@/ui/Button";
import { Chooser } from "@/ui/Chooser";
import { type Edit, useEditor } from "../editor/context";
import styles from "./Form.module.css";
import { ChooserButton } from "./pickers";

const idOf = ({ node, port }: Port) => `${node}:${port}`;

/** Where a step's rows come from. Choosing here is the same as drawing a link. */
export function Inputs({ step, sources }: { step: Node; sources: FormSource[] }) {
  const { edit } = useEditor();
  const { mutate } = useMutation({ mutationFn: (request: Edit) => edit(request) });
  const sourceOf = (id?: string) => sources.find(({ from }) => idOf(from) === id);

  const chooser = (slot: number, label: string, button: ReactNode) => (
    <Chooser
      label={label}
      empty="No step can come before this one"
      choices={() => sources.map(({ from, label, detail }) => ({ id: idOf(from), label, detail }))}
      selected={step.inputs.slice(slot, slot + 1).map(idOf)}
      onChoose={([id]) =>
        mutate({ connect: { from: (sourceOf(id) as FormSource).from, node: step.id, slot } })
      }
    >
      {button}
    </Chooser>
  );

  return (
    <div className={styles.items}>
      {step.inputs.map((input, slot) => {
        const label =
          step.inputs.length > 1 ? capitalised(step.slots?.[slot] || `input ${slot + 1}`) : "Input";
        const source = sourceOf(idOf(input));
        return (
          <div key={label} className={styles.wire} data-lacking={source ? undefined : true}>
            <span className={styles.label}>{label}</span>
            {chooser(
              slot,
              label,
              <ChooserButton label={label} value={source?.label} placeholder="Choose a step" />,
            )}
            <IconButton
              icon={Unlink}
              label={`Disconnect ${label.toLowerCase()}`}
              isDisabled={!source}
              onPress={() => mutate({ disconnect: { node: step.id, slot } })}
            />
          </div>
        );
      })}
      {step.variadic && (
        <div className={styles.adders}>
          {chooser(
            step.inputs.length,
            "Another input",
            <Button variant="quiet" icon={Plus}>
              Add input
            </Button>,
          )}
        </div>
      )}
    </div>
  );
}
