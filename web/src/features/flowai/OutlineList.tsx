import { useMutation } from "@tanstack/react-query";
import {
  ArrowDown,
  ArrowUp,
  BetweenHorizontalStart,
  Check,
  CodeXml,
  Ellipsis,
  Plus,
  Radar,
  Repeat,
  Split,
  Trash2,
} from "lucide-react";
import { useEffect, useRef } from "react";
import { TextArea, TextField } from "react-aria-components";
import type { Node, StepPlace } from "@/api/schema";
import { useHeld } from "@/core/draft/useHeld";
import { Button, IconButton } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { Badge } from "@/ui/Status";
import { type Edit, useEditing } from "../workflows/context";
import { childrenOf, holdsBranches, holdsSteps } from "../workflows/layout";
import { describe, iconOf, instructionsOf, isUnwritten } from "../workflows/steps";
import styles from "./Builder.module.css";
import { changeBuilding } from "./building";
import { type Part, subjectOf } from "./outline";
import { StepWork } from "./StepWork";
import type { Build } from "./useBuild";

interface Props {
  build: Build;
  add(part: Part, at: StepPlace): void;
}

/** The steps in the workflow, a loop or a branch, and the way to one more. */
export function Outline({ parent, ...props }: Props & { parent: string }) {
  const { graph, editable } = useEditing();
  const nodes = childrenOf(graph, parent);
  const adds = (part: Part) => () => props.add(part, { parent, index: nodes.length });
  const trigger = (
    <Button
      variant="quiet"
      icon={Plus}
      isDisabled={!editable}
      aria-label={`Add to ${parent || "the workflow"}`}
    >
      Add
    </Button>
  );
  return (
    <ol className={styles.outline} aria-label={parent ? `In ${parent}` : "Outline"}>
      {nodes.map((node, index) => (
        <Row key={node.id} {...{ node, index, ...props }} isLast={index === nodes.length - 1} />
      ))}
      <li className={styles.add}>
        <Menu trigger={trigger}>
          <MenuItem icon={CodeXml} onAction={adds("step")}>
            Step
          </MenuItem>
          <MenuItem icon={Repeat} onAction={adds("loop")}>
            Loop
          </MenuItem>
          <MenuItem icon={Split} onAction={adds("branches")}>
            Branches
          </MenuItem>
          {!parent && (
            <MenuItem icon={Radar} onAction={adds("trigger")}>
              Trigger
            </MenuItem>
          )}
        </Menu>
      </li>
    </ol>
  );
}

function Row({ node, index, isLast, ...props }: Props & { node: Node; index: number; isLast: boolean }) {
  const { graph, edit, editable } = useEditing();
  const { mutate: make } = useMutation({ mutationFn: (wanted: Edit) => edit(wanted) });
  const { id, parent = "" } = node;
  const { kind, opTitle } = describe(node);
  const isBranch = node.op === "branch";
  const Icon = isBranch ? Split : iconOf({ kind });
  const subject = subjectOf(node, graph);
  const move = (to: number) => () => make({ move: { node: id, to: { parent, index: to } } });
  return (
    <li>
      <div className={styles.row} data-current={props.build.current === id}>
        <div className={styles.heading}>
          <Icon />
          <strong>{subject?.label ?? (isBranch ? node.description || "Branch" : opTitle)}</strong>
          <span className="muted truncate spacer">
            {!isBranch && [id, node.description].filter(Boolean).join(" · ")}
          </span>
          {subject &&
            (isUnwritten(node) ? (
              <Badge tone="neutral">To write</Badge>
            ) : (
              <Check role="img" aria-label="Written" className={styles.written} />
            ))}
          {!id.endsWith("/default") && (
            <Menu trigger={<IconButton icon={Ellipsis} label={`Change ${id}`} isDisabled={!editable} />}>
              {holdsBranches(node) && (
                <MenuItem icon={Plus} onAction={() => make({ add_branch: id })}>
                  Add a branch
                </MenuItem>
              )}
              {!isBranch && (
                <MenuItem icon={BetweenHorizontalStart} onAction={() => props.add("step", { parent, index })}>
                  Add a step before
                </MenuItem>
              )}
              {index > 0 && (
                <MenuItem icon={ArrowUp} onAction={move(index - 1)}>
                  Move up
                </MenuItem>
              )}
              {!isLast && (
                <MenuItem icon={ArrowDown} onAction={move(index + 2)}>
                  Move down
                </MenuItem>
              )}
              <MenuItem icon={Trash2} tone="danger" onAction={() => make({ remove: [id] })}>
                Remove
              </MenuItem>
            </Menu>
          )}
        </div>
        {subject && <Instructions {...{ node, ...subject }} build={props.build} />}
      </div>
      {holdsBranches(node) && (
        <ol className={styles.outline} aria-label={`Branches of ${id}`}>
          {childrenOf(graph, id).map((branch, at, all) => (
            <Row
              key={branch.id}
              node={branch}
              index={at}
              isLast={!all[at + 1] || all[at + 1]?.id === `${id}/default`}
              {...props}
            />
          ))}
        </ol>
      )}
      {(isBranch || (holdsSteps(node) && node.op !== "aiagent")) && <Outline parent={id} {...props} />}
    </li>
  );
}

function Instructions({
  node,
  label,
  example,
  build,
}: {
  node: Node;
  label: string;
  example: string;
  build: Build;
}) {
  const { draft, edit, editable } = useEditing();
  const [text = "", hold] = useHeld(draft, instructionsOf(node) || undefined, (value) =>
    edit({ set: [{ node: node.id, path: ["instructions"], value: value && JSON.stringify(value) }] }, true),
  );
  const field = useRef<HTMLTextAreaElement>(null);
  const isCurrent = build.current === node.id;
  const wantsFocus = isCurrent && build.wantsFocus;
  useEffect(() => {
    if (!wantsFocus) return;
    // After the menu or the picker that asked for it has handed the focus back.
    const timer = setTimeout(() => {
      field.current?.focus();
      changeBuilding(draft.id, { wantsFocus: false });
    }, 50);
    return () => clearTimeout(timer);
  }, [wantsFocus, draft]);
  return (
    <>
      <TextField
        aria-label={`${label} ${node.id}`}
        value={text}
        onChange={(typed) => hold(typed || undefined)}
        onFocus={() => build.visit(node.id)}
        isReadOnly={!editable && !isCurrent}
      >
        <TextArea
          ref={field}
          className={styles.instructions}
          rows={1}
          maxLength={4000}
          placeholder={isUnwritten(node) ? `Such as “${example}”` : "To rewrite it, say what it should do"}
        />
      </TextField>
      {isCurrent && <StepWork {...{ node, build }} instructions={text.trim()} />}
    </>
  );
}
