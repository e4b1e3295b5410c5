import { Check, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Autocomplete,
  Dialog,
  DialogTrigger,
  Input,
  ListBox,
  ListBoxItem,
  ListLayout,
  Popover,
  Text,
  TextField,
  Virtualizer,
} from "react-aria-components";
import { Button } from "./Button";
import styles from "./Chooser.module.css";
import menu from "./Menu.module.css";

export interface Choice {
  id: string;
  label: string;
  detail?: string;
}

interface Props {
  label: string;
  /** Asked for only while the list is open, since it may be long. */
  choices(): Choice[];
  selected: string[];
  /** Gets the choices that were ticked or unticked: one, unless several are allowed. */
  onChoose(ids: string[], ticked: boolean): void;
  multiple?: boolean;
  /** Lets what is typed be a choice of its own. */
  allowsOther?: boolean;
  empty?: string;
  /** The button that opens it. */
  children: ReactNode;
}

/** A list of any length to search and choose from, under its button. */
export function Chooser({ children, ...props }: Props) {
  return (
    <DialogTrigger>
      {children}
      <Popover className={styles.popover} placement="bottom start" offset={4}>
        <Dialog aria-label={props.label} className={styles.dialog}>
          {({ close }) => <Choices {...props} close={close} />}
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}

function matching(choices: Choice[], query: string): Choice[] {
  const wanted = query.toLowerCase();
  const rank = ({ label }: Choice) => (label === query ? 0 : label.toLowerCase().startsWith(wanted) ? 1 : 2);
  return choices
    .filter(({ label }) => label.toLowerCase().includes(wanted))
    .sort((a, b) => rank(a) - rank(b));
}

function Choices(props: Omit<Props, "children"> & { close(): void }) {
  const {
    label,
    choices,
    selected,
    onChoose,
    multiple,
    allowsOther,
    empty = "Nothing matches",
    close,
  } = props;
  const [query, setQuery] = useState("");
  const known = matching(choices(), query);
  const isOther = allowsOther && query && known[0]?.label !== query;
  const found = isOther ? [...known, { id: query, label: query, detail: "as typed" }] : known;
  const chosen = new Set(selected);
  const unticked = known.filter(({ id }) => !chosen.has(id));

  function choose(id: string) {
    onChoose([id], !multiple || !chosen.has(id));
    if (!multiple) close();
  }

  return (
    <Autocomplete inputValue={query} onInputChange={setQuery}>
      <TextField aria-label="Search" autoFocus className={styles.search}>
        <Search />
        <Input
          placeholder="Search"
          spellCheck={false}
          onKeyDown={({ key, currentTarget }) => {
            if (key !== "Enter") return;
            // Enter may come before the list has moved its highlight to the best match.
            const highlighted = currentTarget
              .closest("[role=dialog]")
              ?.querySelector("[role=option][data-focused]");
            if (!highlighted && query && found[0]) choose(found[0].id);
            currentTarget.select();
          }}
        />
      </TextField>
      <Virtualizer layout={ListLayout} layoutOptions={{ rowHeight: 28, padding: 4 }}>
        <ListBox
          aria-label={label}
          className={styles.list}
          items={found}
          selectionMode="multiple"
          escapeKeyBehavior="none"
          selectedKeys={chosen}
          onSelectionChange={(keys) => {
            const toggled = keys !== "all" && found.find(({ id }) => keys.has(id) !== chosen.has(id));
            if (toggled) choose(toggled.id);
          }}
          renderEmptyState={() => <p className={styles.nothing}>{empty}</p>}
        >
          {(choice) => (
            <ListBoxItem className={menu.item} textValue={choice.label}>
              <Check className={styles.tick} />
              <Text slot="label" className="truncate">
                {choice.label}
              </Text>
              <Text slot="description" className={styles.detail}>
                {choice.detail}
              </Text>
            </ListBoxItem>
          )}
        </ListBox>
      </Virtualizer>
      {multiple && (
        <div className={styles.footer}>
          <Button
            variant="quiet"
            onPress={() =>
              onChoose(
                (unticked.length ? unticked : known).map(({ id }) => id),
                unticked.length > 0,
              )
            }
          >
            {unticked.length ? "Select" : "Clear"} {query ? "these" : "all"}
          </Button>
          <Button onPress={close}>Done</Button>
        </div>
      )}
    </Autocomplete>
  );
}
