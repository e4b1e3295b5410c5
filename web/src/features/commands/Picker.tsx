import { type LucideIcon, Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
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
  /** For choices that a server searches. They are current once they are its answer to what was typed. */
  remote?: { onSearch(query: string): void; isCurrent: boolean };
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
  remote,
  onClose,
}: Props) {
  const [query, setQuery] = useState("");
  const found = query.trim()
    ? (remote ? choices : search(choices, query)).concat(otherwise?.(query.trim()) ?? [])
    : undefined;
  const pick = usePickAfterClosing(onClose);
  // Enter may come before the list has moved its highlight to the best match.
  const browsed = useRef(false);
  const [best] = found ?? choices;
  // Or before a server has answered.
  const [awaited, setAwaited] = useState(false);
  // Closed from a plain effect, the dialog could leave the page inert when it gives the focus back.
  useLayoutEffect(() => {
    if (awaited && remote?.isCurrent && best) pick(best.choose);
  });
  function onKey(event: KeyboardEvent) {
    const { key, nativeEvent } = event;
    if (key !== "Enter") browsed.current = /^(ArrowUp|ArrowDown|Page.*|Home|End)$/.test(key);
    else if (browsed.current || nativeEvent.isComposing) return;
    else if (remote?.isCurrent === false) {
      event.stopPropagation();
      setAwaited(true);
    } else if (best) pick(best.choose);
  }
  function type(text: string) {
    setQuery(text);
    setAwaited(false);
    remote?.onSearch(text);
  }
  const item = (choice: Choice) => <Item key={choice.id} choice={choice} onPick={pick} />;
  return (
    <PickerFrame title={title} onClose={onClose}>
      <Autocomplete inputValue={query} onInputChange={type}>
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
