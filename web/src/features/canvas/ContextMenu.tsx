import { Fragment, useRef } from "react";
import { Menu, MenuItem, Popover, Separator } from "react-aria-components";
import { perform, useEnabled } from "@/core/actions/registry";
import { type ActionId, actions } from "@/core/actions/table";
import menu from "@/ui/Menu.module.css";
import { Keys } from "../commands/Keys";
import { usePickAfterClosing } from "../commands/usePickAfterClosing";
import styles from "./Canvas.module.css";
import type { Point } from "./geometry";

const menus = {
  steps: [
    ["step.open", "step.code", "step.rename", "step.describe", "step.result"],
    ["step.test", "step.testUpTo", "step.branch"],
    ["copilot.fix", "copilot.explain", "copilot.describe", "copilot.regenerate"],
    ["step.add", "step.suggest", "step.insert", "step.connect", "step.disconnect"],
    ["step.copy", "step.cut", "step.duplicate", "step.delete"],
  ],
  link: [["step.add", "step.delete"]],
  canvas: [
    ["step.add", "step.paste"],
    ["canvas.selectAll", "canvas.tidy", "canvas.fit"],
    ["copilot.instruct", "copilot.document"],
  ],
} satisfies Record<string, ActionId[][]>;

interface Props {
  of: keyof typeof menus;
  /** On the screen. */
  at: Point;
  onClose(): void;
}

/** The actions that suit what is selected. */
export default function ContextMenu({ of, at, onClose }: Props) {
  const anchor = useRef<HTMLDivElement>(null);
  const enabled = useEnabled();
  const pick = usePickAfterClosing(onClose);
  const groups = menus[of].map((ids) => ids.filter((id) => enabled[id])).filter((ids) => ids.length > 0);
  return (
    <>
      <div ref={anchor} className={styles.anchor} style={{ left: at.x, top: at.y }} />
      <Popover
        isOpen
        onOpenChange={onClose}
        triggerRef={anchor}
        placement="right top"
        offset={2}
        className={menu.popover}
        aria-label="Actions"
      >
        <Menu aria-label="Actions" autoFocus="first" className={menu.menu}>
          {groups.map((ids, index) => (
            <Fragment key={ids[0]}>
              {index > 0 && <Separator className={styles.separator} />}
              {ids.map((id) => {
                const { title, icon: Icon } = actions[id];
                return (
                  <MenuItem
                    key={id}
                    textValue={title}
                    aria-label={title}
                    className={styles.action}
                    data-tone={id === "step.delete" ? "danger" : undefined}
                    onAction={() => pick(() => perform(id, { at }))}
                  >
                    <Icon />
                    {title}
                    <Keys of={id} />
                  </MenuItem>
                );
              })}
            </Fragment>
          ))}
        </Menu>
      </Popover>
    </>
  );
}
