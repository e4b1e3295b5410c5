import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import type { Diff, Graph, Node, NodeDiff } from "@/api/schema";
import { Badge, type Tone } from "@/ui/Status";
import { changeMarks, titleOf } from "../canvas/looks";
import { ColumnChanges } from "./Columns";
import styles from "./Diff.module.css";

export function nameOf(node: Node): string {
  return node.name ?? titleOf(node);
}

/** Returns how to name any step on either side of a diff. */
export function namer({ steps }: Diff, graph: Graph | undefined): (id: string) => string {
  const nodes = [...steps.flatMap(({ before, after }) => after ?? before ?? []), ...(graph?.nodes ?? [])];
  const names = new Map(nodes.map((node) => [node.id, nameOf(node)]));
  return (id) => names.get(id) ?? (id ? "an earlier step" : "nothing");
}

const reveal = (card: HTMLElement | null) => {
  card?.scrollIntoView({ block: "nearest" });
};

interface Props {
  change: NodeDiff;
  stepName: (id: string) => string;
  /** Takes the place of the step's name. */
  heading?: ReactNode;
  /** Goes at the end of the heading. */
  action?: ReactNode;
  current?: boolean;
  children?: ReactNode;
}

/** What happens to one step or value: its settings side by side, its inputs and its columns. */
export function StepChange({ change, stepName, heading, action, current, children }: Props) {
  const { kind, before, after, settings = [], rewired, columns } = change;
  const node = (after ?? before) as Node;
  const { word, icon, tone } = changeMarks[kind];
  const inputs = (side?: Node) => side?.inputs.map((input) => stepName(input.node)).join(", ");
  const operation = before && after && before.op !== after.op ? `${before.op} → ${after.op}` : node.op;
  return (
    <li
      ref={current ? reveal : undefined}
      className={styles.step}
      aria-label={`${word} ${nameOf(node)}`}
      aria-current={current || undefined}
    >
      <div className={styles.heading}>
        {heading ?? <strong className="truncate">{nameOf(node)}</strong>}
        <span className="muted truncate spacer">
          {operation === "binding" ? "value" : operation !== nameOf(node) && operation}
        </span>
        <Badge tone={tone} icon={icon}>
          {word}
        </Badge>
        {action}
      </div>
      <dl className={styles.settings}>
        {settings.map((setting) => (
          <Setting key={setting.param} name={setting.param}>
            <Sides
              sides={[
                { label: "Before", code: setting.before, tone: "danger" },
                { label: "After", code: setting.after, tone: "success" },
              ]}
            />
          </Setting>
        ))}
        {!(before && after) &&
          node.settings.map(({ param, code }) => (
            <Setting key={param} name={param}>
              <code className={styles.value} data-tone={tone}>
                {unfolded(code)}
              </code>
            </Setting>
          ))}
      </dl>
      {before?.name && after?.name && before.name !== after.name && (
        <p className={styles.inputs}>Was named {before.name}</p>
      )}
      {rewired && (
        <p className={styles.inputs}>
          Input: <del>{inputs(before)}</del> <ArrowRight aria-label="becomes" /> <ins>{inputs(after)}</ins>
        </p>
      )}
      {kind === "added" && node.inputs.length > 0 && <p className={styles.inputs}>Input: {inputs(node)}</p>}
      <ColumnChanges {...columns} />
      {children}
    </li>
  );
}

/** Shows a text of several lines, such as a step's code, as those lines. */
function unfolded(code: string): string {
  try {
    const text = JSON.parse(code);
    return typeof text === "string" && text.trim().includes("\n") ? `"""${text}"""` : code;
  } catch {
    return code;
  }
}

function Setting({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** Versions of one piece of code, beside or above each other. */
export function Sides({ sides }: { sides: { label: string; code?: string; tone: Tone }[] }) {
  // A script needs the panel's whole width, and no empty side above it.
  const stacked = sides.some(({ code = "" }) => code.trim().includes("\n"));
  return (
    <div className={styles.sides} data-stacked={stacked}>
      {sides
        .filter(({ code }) => code || !stacked || !sides.at(-1)?.code)
        .map(({ label, code, tone }) => (
          <div key={label} className={styles.value} data-tone={code ? tone : "neutral"}>
            <small>{label}</small>
            {code ? <code>{unfolded(code)}</code> : <span className="muted">not set</span>}
          </div>
        ))}
    </div>
  );
}
