import { ListBox, ListBoxItem } from "react-aria-components";
import { capitalised } from "@/core/format";
import { Button } from "@/ui/Button";
import styles from "./Review.module.css";

interface Props {
  versions: { number: number; name: string; time: string; summary: string }[];
  selected: number;
  onSelect(number: number): void;
  /** The word that stands after the newest version's name. */
  newest: { number?: number; word: string };
  formatTime(time: string): string;
  /** Fetches earlier versions, if there are any. */
  more?: () => void;
}

export function VersionList({ versions, selected, onSelect, newest, formatTime, more }: Props) {
  return (
    <div>
      <ListBox
        aria-label="Versions"
        autoFocus
        selectionMode="single"
        selectionBehavior="replace"
        escapeKeyBehavior="none"
        disallowEmptySelection
        selectedKeys={[selected]}
        onSelectionChange={([number]) => onSelect(Number(number))}
      >
        {versions.map(({ number, name, time, summary }) => (
          <ListBoxItem key={number} id={number} textValue={name} className={styles.version}>
            <span>
              <strong>
                {name}
                {number === newest.number && ` (${newest.word})`}
              </strong>
              <time className="muted" dateTime={time}>
                {formatTime(time)}
              </time>
            </span>
            <span className="truncate">{capitalised(summary)}</span>
          </ListBoxItem>
        ))}
      </ListBox>
      {more && <Button onPress={more}>Show earlier versions</Button>}
    </div>
  );
}
