import { Check } from "lucide-react";
import { Header, MenuItem, MenuSection, type MenuSectionProps } from "react-aria-components";
import styles from "./Menu.module.css";

interface Props<T> {
  title: string;
  options: { id: T; label: string; note?: string }[];
  chosen: T[];
  selectionMode?: MenuSectionProps<object>["selectionMode"];
  onPick: (id: T) => void;
}

/** A part of a menu in which one option holds, or with `multiple` any of them. */
export function MenuChoices<T extends string>({
  title,
  options,
  chosen,
  selectionMode = "single",
  onPick,
}: Props<T>) {
  return (
    <MenuSection className={styles.section} selectionMode={selectionMode} selectedKeys={chosen}>
      <Header>{title}</Header>
      {options.map(({ id, label, note }) => (
        <MenuItem key={id} id={id} className={styles.item} textValue={label} onAction={() => onPick(id)}>
          <Check />
          <span className="truncate">{label}</span>
          {note && <small>{note}</small>}
        </MenuItem>
      ))}
    </MenuSection>
  );
}
