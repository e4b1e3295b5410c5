import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button as AriaButton, type ButtonProps, Tooltip, TooltipTrigger } from "react-aria-components";
import styles from "./Button.module.css";

interface Props extends Omit<ButtonProps, "children" | "className"> {
  variant?: "primary" | "secondary" | "quiet" | "danger";
  icon?: LucideIcon;
  children: ReactNode;
}

// React Aria's own pending state leaves a nameless announcement behind once its button is gone.
function whileBusy({ isPending, ...props }: ButtonProps) {
  return isPending ? { ...props, onPress: undefined, "data-busy": true, "aria-disabled": true } : props;
}

export function Button({ variant = "secondary", icon: Icon, children, ...props }: Props) {
  return (
    <AriaButton {...whileBusy(props)} className={styles.button} data-variant={variant}>
      {Icon && <Icon />}
      {children}
    </AriaButton>
  );
}

interface IconButtonProps extends Omit<Props, "children"> {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
}

/** A button that shows only an icon; its label is the tooltip and the accessible name. */
export function IconButton({ variant = "quiet", icon: Icon, label, shortcut, ...props }: IconButtonProps) {
  return (
    <Tip label={label} shortcut={shortcut}>
      <AriaButton
        {...whileBusy(props)}
        aria-label={label}
        className={styles.iconButton}
        data-variant={variant}
      >
        <Icon />
      </AriaButton>
    </Tip>
  );
}

export function Tip({
  label,
  shortcut,
  children,
}: {
  label: string;
  shortcut?: string;
  children: ReactNode;
}) {
  return (
    <TooltipTrigger delay={500} closeDelay={0}>
      {children}
      <Tooltip className={styles.tooltip} offset={6} placement="bottom">
        {label}
        {shortcut && <kbd>{shortcut}</kbd>}
      </Tooltip>
    </TooltipTrigger>
  );
}
