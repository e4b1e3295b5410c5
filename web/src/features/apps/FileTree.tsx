import {
  ChevronRight,
  CircleAlert,
  Ellipsis,
  FileCode,
  FileImage,
  FileLock,
  FilePlus,
  GitCompareArrows,
  Pencil,
  Plus,
  Server,
  Trash2,
  Upload,
} from "lucide-react";
import { memo, useRef, useState } from "react";
import { Button as AriaButton, Tree, TreeItem, TreeItemContent } from "react-aria-components";
import type { Draft } from "@/core/draft/draft";
import { IconButton } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import runs from "../runs/Runs.module.css";
import styles from "./Apps.module.css";
import { NameDialog, RunnableDialog } from "./FileDialogs";
import { type Entry, isBinary, isGenerated, treeOf, within } from "./files";
import { upload } from "./upload";

interface Props {
  draft: Draft;
  names: string[];
  open: string;
  /** The files that have errors. */
  faulty: string[];
  /** Those that a pending change is about. */
  proposed: string[];
  onOpen(name: string): void;
}

export function FileTree({ draft, names, open, faulty, proposed, onOpen }: Props) {
  const [asking, ask] = useState<"file" | "runnable" | Entry>();
  const [collapsed, setCollapsed] = useState<string[]>([]);
  const folders = [
    ...new Set(
      names.flatMap((name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index + 1))),
    ),
  ];
  const remove = (path: string) =>
    draft.change(async (files) =>
      Object.fromEntries(Object.entries(files).filter(([name]) => !within(path)(name))),
    );

  function row(entry: Entry) {
    const { path, name, children } = entry;
    const Icon = isGenerated(path) ? FileLock : isBinary(path) ? FileImage : FileCode;
    return (
      <TreeItem key={path} id={path} textValue={name} className={styles.file}>
        <TreeItemContent>
          {children ? (
            <AriaButton slot="chevron">
              <ChevronRight />
            </AriaButton>
          ) : (
            <Icon />
          )}
          <span className="truncate spacer">{name}</span>
          {proposed.some(within(path)) && (
            <GitCompareArrows data-tone="accent" role="img" aria-label="has a proposed change" />
          )}
          {faulty.some(within(path)) && <CircleAlert data-tone="danger" role="img" aria-label="has errors" />}
          {!isGenerated(path) && (
            <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
              <MenuItem icon={Pencil} onAction={() => ask(entry)}>
                Rename
              </MenuItem>
              <MenuItem icon={Trash2} tone="danger" onAction={() => remove(path)}>
                Delete
              </MenuItem>
            </Menu>
          )}
        </TreeItemContent>
        {children?.map(row)}
      </TreeItem>
    );
  }
  function choose(path: string) {
    if (!path.endsWith("/")) onOpen(path);
    else
      setCollapsed(
        collapsed.includes(path) ? collapsed.filter((other) => other !== path) : [...collapsed, path],
      );
  }
  const chooser = useRef<HTMLInputElement>(null);
  async function take(input: HTMLInputElement) {
    const files = [...(input.files ?? [])];
    input.value = "";
    for (const file of files) if (await upload(draft, file)) onOpen(file.name);
  }
  const dialog = { draft, onOpen, onClose: () => ask(undefined) };
  return (
    <div className={runs.pane}>
      <div className={runs.bar}>
        <h2 className="spacer">Files</h2>
        <Menu trigger={<IconButton icon={Plus} label="Add" />}>
          <MenuItem icon={FilePlus} onAction={() => ask("file")}>
            New file
          </MenuItem>
          <MenuItem icon={Server} onAction={() => ask("runnable")}>
            New runnable
          </MenuItem>
          <MenuItem icon={Upload} onAction={() => chooser.current?.click()}>
            Upload files…
          </MenuItem>
        </Menu>
        <input ref={chooser} type="file" multiple hidden onChange={({ target }) => take(target)} />
      </div>
      <Tree
        aria-label="Files"
        className={styles.tree}
        selectionMode="single"
        disallowEmptySelection
        selectedKeys={[open]}
        onSelectionChange={([path]) => choose(String(path))}
        expandedKeys={folders.filter((folder) => !collapsed.includes(folder))}
        onExpandedChange={(expanded) => setCollapsed(folders.filter((folder) => !expanded.has(folder)))}
      >
        {treeOf(names).map(row)}
      </Tree>
      {asking === "runnable" && <RunnableDialog {...dialog} />}
      {asking && asking !== "runnable" && (
        <NameDialog {...dialog} renamed={asking === "file" ? undefined : asking.path} />
      )}
    </div>
  );
}

/** Drawing the tree takes longer than all else that a keystroke causes, so it waits for its names or marks to change. */
export default memo(FileTree, (was, now) => was.draft === now.draft && contentOf(was) === contentOf(now));

const contentOf = (props: Props) => JSON.stringify({ ...props, draft: undefined });
