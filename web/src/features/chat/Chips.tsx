import { AtSign, type LucideIcon, X } from "lucide-react";
import { Button } from "react-aria-components";
import styles from "./Composer.module.css";
import { changeUnsent, useUnsent } from "./unsent";

interface Props {
  icon: LucideIcon;
  label: string;
  note?: string;
  /** Names the button that takes it away. */
  verb?: string;
  onRemove(): void;
}

export function Pill({ icon: Icon, label, note, verb = "Remove", onRemove }: Props) {
  return (
    <li className={styles.pin} data-tone="accent" title={label}>
      <Icon />
      <span className="truncate">{label}</span>
      {note && <small>{note}</small>}
      <Button aria-label={`${verb} ${label}`} onPress={onRemove}>
        <X />
      </Button>
    </li>
  );
}

/** The context that will go with the next message. */
export function Chips({ chat }: { chat: string }) {
  const { chips } = useUnsent(chat);
  if (chips.length === 0) return null;
  return (
    <ul className={styles.pins} aria-label="Context">
      {chips.map((chip) => (
        <Pill
          key={chip.label}
          icon={AtSign}
          label={chip.label}
          onRemove={() => changeUnsent(chat, () => ({ chips: chips.filter((other) => other !== chip) }))}
        />
      ))}
    </ul>
  );
}
