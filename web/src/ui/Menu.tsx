import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import {
  Menu as AriaMenu,
  MenuItem as AriaMenuItem,
  type MenuItemProps,
  type MenuProps,
  MenuTrigger,
  Popover,
} from "react-aria-components";
import styles from "./Menu.module.css";

export function Menu({ trigger, ...props }: MenuProps<object> & { trigger: ReactNode }) {
  return (
    <MenuTrigger>
      {trigger}
      <Popover className={styles.popover} placement="bottom end" offset={4}>
        <AriaMenu {...props} className={styles.menu} />
      </Popover>
    </MenuTrigger>
  );
}

interface ItemProps extends MenuItemProps {
  icon: LucideIcon;
  tone?: "danger";
  children: string;
}

export function MenuItem({ icon: Icon, tone, children, ...props }: ItemProps) {
  return (
    <AriaMenuItem {...props} className={styles.item} textValue={children} data-tone={tone}>
      <Icon />
      {children}
    </AriaMenuItem>
  );
}
