import { ArrowDown, ArrowUp, Ellipsis, X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import type { FormProblem, FormValue } from "@/api/schema";
import { capitalised } from "@/core/format";
import { Button, IconButton } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { type OnChange, problemsOf, withItem } from "./context";
import styles from "./Form.module.css";
import { focusFirst } from "./focus";
import { Problems } from "./Problems";

export interface Item {
  value: FormValue;
  problems: FormProblem[];
  onChange: OnChange;
}

interface Props extends Item {
  noun?: string;
  /** Shown while there are no items, so that there is something to fill in. */
  blank?: FormValue;
  draw(item: Item): ReactNode;
  /** More entries for an item's menu. */
  menu?(item: Item): ReactNode;
  /** The buttons that add items. */
  adders(add: (item: FormValue) => void): ReactNode;
}

const shownAtFirst = 40;

/** Rows that can be added, moved and removed. */
export function Items({ value, problems, onChange, noun, blank, draw, menu, adders }: Props) {
  const items = value.items?.length ? value.items : blank ? [blank] : [];
  const [showsAll, setShowsAll] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const toFocus = useRef<number>(undefined);
  useLayoutEffect(() => {
    if (toFocus.current !== undefined) focusFirst(root.current?.children[toFocus.current]);
    toFocus.current = undefined;
  });

  const set = (changed: FormValue[]) => onChange({ ...value, items: changed });
  const move = (from: number, to: number) =>
    set(items.toSpliced(from, 1).toSpliced(to, 0, items[from] ?? {}));
  function add(item: FormValue) {
    toFocus.current = items.length;
    setShowsAll(true);
    set([...items, item]);
  }
  function remove(index: number) {
    toFocus.current = index;
    set(items.toSpliced(index, 1));
  }

  const shown = showsAll ? items : items.slice(0, shownAtFirst);
  return (
    <div className={styles.items} ref={root}>
      {shown.map((itemValue, i) => {
        const name = `${noun} ${i + 1}`;
        const item: Item = {
          value: itemValue,
          problems: problemsOf(problems, i),
          onChange: (changed, typing) => onChange(withItem(value, i, changed), typing),
        };
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row is known only by its place
          <fieldset key={i} className={styles.item} aria-label={capitalised(name)}>
            <div className={styles.cells}>{draw(item)}</div>
            <div className={styles.tools}>
              <Menu trigger={<IconButton icon={Ellipsis} label={`More for ${name}`} />}>
                {menu?.(item)}
                <MenuItem icon={ArrowUp} isDisabled={i === 0} onAction={() => move(i, i - 1)}>
                  Move up
                </MenuItem>
                <MenuItem
                  icon={ArrowDown}
                  isDisabled={i === items.length - 1}
                  onAction={() => move(i, i + 1)}
                >
                  Move down
                </MenuItem>
              </Menu>
              <IconButton icon={X} label={`Remove ${name}`} onPress={() => remove(i)} />
            </div>
            {itemValue.as !== "group" && <Problems problems={item.problems} />}
          </fieldset>
        );
      })}
      <div className={styles.adders}>
        {shown.length < items.length && (
          <Button onPress={() => setShowsAll(true)}>Show all {items.length}</Button>
        )}
        {adders(add)}
      </div>
      <Problems problems={problems.filter(({ path: [i] }) => i !== undefined && i >= shown.length)} />
    </div>
  );
}
