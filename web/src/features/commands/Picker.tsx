import { type LucideIcon, Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import {
  Autocomplete,
  Dialog,
  Header,
  Input,
  ListBox,
  ListBoxItem,
  ListBoxSection,
  Modal,
  ModalOverlay,
  Text,
  TextField,
} from "react-aria-components";
import styles from "./Commands.module.css";
import { type Searchable, search } from "./search";
import { usePickAfterClosing } from "./usePickAfterClosing";

export interface Choice extends Searchable {
  id: string;
  group: string;
  icon: LucideIcon;
  aside?: ReactNode;
  choose(): void;
}

interface Props {
  title: string;
  placeholder: string;
  /** Says what the choice is for. */
  caption?: string;
  choices: Choice[];
  /** In place of an empty list. */
  empty?: string;
  /** A last choice, made of whatever was typed. */
  otherwise?(query: string): Choice;
  onClose(): void;
}

/** A list to search and pick from, open for as long as it is rendered. */
export function Picker({
  title,
  placeholder,
  caption,
  choices,
  empty = "Nothing matches",
  otherwise,
  onClose,
}: Props) {
  const [query, setQuery] = useState("");
  const found = query.trim() ? search(choices, query).concat(otherwise?.(query.trim()) ?? []) : undefined;
  const pick = usePickAfterClosing(onClose);
  // Enter may come before the list has moved its highlight to the best match.
  const browsed = useRef(false);
  function onKey({ key, nativeEvent }: KeyboardEvent) {
    const [best] = found ?? choices;
    if (key !== "Enter") browsed.current = /^(ArrowUp|ArrowDown|Page.*|Home|End)$/.test(key);
    else if (best && !browsed.current && !nativeEvent.isComposing) pick(best.choose);
  }
  const item = (choice: Choice) => <Item key={choice.id} choice={choice} onPick={pick} />;
  return (
    <PickerFrame title={title} onClose={onClose}>
      <Autocomplete inputValue={query} onInputChange={setQuery}>
        <TextField aria-label={title} autoFocus className={styles.search}>
          <Search />
          <Input placeholder={placeholder} role="combobox" aria-expanded onKeyDownCapture={onKey} />
          {caption && <span className={styles.caption}>{caption}</span>}
        </TextField>
        <ListBox
          aria-label={title}
          autoFocus="first"
          className={styles.choices}
          renderEmptyState={() => <p className={styles.nothing}>{empty}</p>}
        >
          {found?.map(item) ??
            [...Map.groupBy(choices, ({ group }) => group)].map(([group, members]) => (
              <ListBoxSection key={group}>
                <Header className={styles.group}>{group}</Header>
                {members.map(item)}
              </ListBoxSection>
            ))}
        </ListBox>
      </Autocomplete>
    </PickerFrame>
  );
}

export function PickerFrame({
  title,
  onClose,
  children,
}: Pick<Props, "title" | "onClose"> & { children: ReactNode }) {
  return (
    <ModalOverlay isOpen isDismissable onOpenChange={onClose} className={styles.backdrop}>
      <Modal className={styles.picker}>
        <Dialog aria-label={title}>{children}</Dialog>
      </Modal>
    </ModalOverlay>
  );
}

function Item({ choice, onPick }: { choice: Choice; onPick(act: () => void): void }) {
  const { id, title, detail, icon: Icon, aside } = choice;
  return (
    <ListBoxItem id={id} textValue={title} className={styles.choice} onAction={() => onPick(choice.choose)}>
      <Icon />
      <Text slot="label" className={styles.name}>
        {title}
      </Text>
      <Text slot="description" className={styles.detail}>
        {detail}
      </Text>
      {aside}
    </ListBoxItem>
  );
}
