import { useQuery } from "@tanstack/react-query";
import { Ellipsis, Folder, FolderOpen, Plus } from "lucide-react";
import { useState } from "react";
import { create } from "zustand";
import type { Summary } from "@/api/schema";
import { IconButton } from "@/ui/Button";
import { ListFailure, ListRow, ListSection } from "@/ui/List";
import { ActionButton } from "../commands/ActionButton";
import { ItemMenu } from "./ItemMenu";
import styles from "./Items.module.css";
import { folderHref, itemHref, type Kind, kinds, nameOf } from "./kinds";
import { NewMenu } from "./NewMenu";
import { foldersQuery, itemsQuery } from "./queries";

/** The item whose editor is open. The tree marks it, and opens its folders. */
export const useOpenItem = create<{ id?: string; path?: string }>(() => ({}));

/** What one works on. The other kinds, and the rest of a long folder, are on the Items page. */
const listedKinds: Kind[] = ["pipeline", "script", "workflow", "app"];
const mostListed = 25;

export function ItemTree() {
  const actions = (
    <span className={styles.buttons}>
      <ActionButton id="pipeline.switch" />
      <NewMenu trigger={<IconButton icon={Plus} label="New item" />} />
    </span>
  );
  return (
    <ListSection title="Browse" action={actions}>
      <Contents folder="" />
    </ListSection>
  );
}

function Contents({ folder }: { folder: string }) {
  const below = useQuery(foldersQuery(folder, listedKinds));
  const items = useQuery(itemsQuery({ folder, direct: true, kind: listedKinds, limit: mostListed }));
  const folders = below.data ?? [];
  const error = below.error ?? items.error;
  return (
    <ul className={folder ? styles.nested : undefined}>
      {folders.slice(0, mostListed).map((path) => (
        <Branch key={path} folder={path} />
      ))}
      {items.data?.items.map((item) => (
        <Leaf key={item.id} item={item} />
      ))}
      {error && (
        <li>
          <ListFailure error={error} retry={() => [below.refetch(), items.refetch()]} />
        </li>
      )}
      {(items.data?.next || folders.length > mostListed) && (
        <li>
          <ListRow>
            <a href={folderHref(folder)} className="muted">
              <Ellipsis /> Show all
            </a>
          </ListRow>
        </li>
      )}
    </ul>
  );
}

function Branch({ folder }: { folder: string }) {
  const holdsOpenItem = useOpenItem(({ path }) => Boolean(path?.startsWith(`${folder}/`)));
  const [isOpen, setOpen] = useState<boolean>();
  if (holdsOpenItem && isOpen === undefined) setOpen(true);
  return (
    <li>
      <ListRow>
        <button type="button" title={folder} aria-expanded={Boolean(isOpen)} onClick={() => setOpen(!isOpen)}>
          {isOpen ? <FolderOpen /> : <Folder />}
          <span className="truncate">{nameOf(folder)}</span>
        </button>
      </ListRow>
      {isOpen && <Contents folder={folder} />}
    </li>
  );
}

function Leaf({ item }: { item: Summary }) {
  const isCurrent = useOpenItem(({ id }) => id === item.id);
  const Icon = kinds[item.kind].icon;
  return (
    <li>
      <ListRow actions={<ItemMenu item={item} />}>
        <a href={itemHref(item)} title={item.path} aria-current={isCurrent ? "page" : undefined}>
          <Icon />
          <span className="truncate">{nameOf(item.path)}</span>
          {item.draft && <span className={styles.dot} title="You have a draft" aria-hidden />}
        </a>
      </ListRow>
    </li>
  );
}
