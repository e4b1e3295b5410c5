import { ChevronDown } from "lucide-react";
import { Button } from "react-aria-components";
import { Menu } from "@/ui/Menu";
import { MenuChoices } from "@/ui/MenuChoices";
import styles from "./Composer.module.css";

/** A chat's modes, each with what its composer then asks for. */
export type Modes<Mode extends string> = Record<Mode, { label: string; note: string; prompt: string }>;

interface Props<Mode extends string> {
  modes: Modes<Mode>;
  mode: Mode;
  onPick(mode: Mode): void;
}

export function ModeSwitch<Mode extends string>({ modes, mode, onPick }: Props<Mode>) {
  const options = (Object.keys(modes) as Mode[]).map((id) => ({ id, ...modes[id] }));
  const { label } = modes[mode];
  const trigger = (
    <Button className={styles.mode} aria-label={`Mode: ${label}`}>
      {label}
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuChoices title="Mode" options={options} chosen={[mode]} onPick={onPick} />
    </Menu>
  );
}
