import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { ChevronRight, Folder, GitFork, LayoutList, Plus, SearchX, Trash2 } from "lucide-react";
import { Fragment, useState } from "react";
import { href, useRoute } from "@/core/route";
import { useMay } from "@/core/session";
import { Button } from "@/ui/Button";
import { Select, TextField } from "@/ui/Field";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/Status";
import { ItemMenu } from "./ItemMenu";
import { folderHref, itemHref, type Kind, kinds, nameOf } from "./kinds";
import styles from "./Lists.module.css";
import { NewMenu } from "./NewMenu";
import { foldersQuery, listItems } from "./queries";
import { Standing } from "./Standing";
import { ActionsCell, NameCell, Table, TimeCell } from "./Table";

const kindOptions = [
  { id: "all", label: "All kinds" },
  ...Object.entries(kinds).map(([id, { title }]) => ({ id, label: `${title}s` })),
];

const stateOptions = [
  { id: "all", label: "Any state" },
  { id: "drafts", label: "My drafts" },
  { id: "deployed", label: "Deployed" },
];

/** Browses a folder; with a search or a filter, everything below it. */
export default function ItemsPage() {
  const folder = useRoute("items")?.filter(Boolean).join("/") ?? "";
  const [search, setSearch] = useState("");
  const [kind, setKind] = useState("all");
  const [state, setState] = useState("all");
  const mayEdit = useMay("edit");
  const browsing = !search.trim() && kind === "all" && state === "all";
  const filter = {
    folder,
    search,
    direct: browsing,
    kind: kind === "all" ? undefined : [kind as Kind],
    drafts: state === "drafts",
    deployed: state === "deployed",
  };
  const query = useInfiniteQuery({
    queryKey: ["items", "pages", filter],
    queryFn: ({ pageParam: cursor, signal }) => listItems({ ...filter, cursor }, signal),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  const { data: folders = [] } = useQuery(foldersQuery(folder));

  const folderRows = (browsing ? folders : []).map((path) => (
    <tr key={path}>
      <NameCell icon={Folder} name={nameOf(path)} href={folderHref(path)} />
      <td className="muted" colSpan={4}>
        Folder
      </td>
    </tr>
  ));
  const itemRows = (query.data?.pages.flatMap(({ items }) => items) ?? []).map((item) => (
    <tr key={item.id}>
      <NameCell
        icon={kinds[item.kind].icon}
        name={browsing ? nameOf(item.path) : item.path}
        detail={item.summary}
        href={itemHref(item)}
      />
      <td className="muted">{kinds[item.kind].title}</td>
      <td>
        <Standing item={item} />
      </td>
      <TimeCell time={item.updated} />
      <ActionsCell>
        <ItemMenu item={item} />
      </ActionsCell>
    </tr>
  ));
  const actions = (
    <>
      <Button variant="quiet" icon={GitFork} onPress={() => location.assign(href("forks"))}>
        Forks
      </Button>
      {mayEdit && (
        <Button variant="quiet" icon={Trash2} onPress={() => location.assign(href("trash"))}>
          Trash
        </Button>
      )}
      <NewMenu
        folder={folder}
        trigger={
          <Button variant="primary" icon={Plus}>
            New
          </Button>
        }
      />
    </>
  );
  const empty = browsing ? (
    <Empty icon={LayoutList} title="Nothing here yet">
      {mayEdit
        ? "Start a pipeline, a script or a workflow with New."
        : "What your team deploys appears here."}
    </Empty>
  ) : (
    <Empty icon={SearchX} title="Nothing matches">
      Every word must be in an item’s path, summary or contents.
    </Empty>
  );
  return (
    <Page title="Items" note={folder && <Crumbs folder={folder} />} actions={actions}>
      <search className={styles.filters}>
        <TextField
          label="Search"
          type="search"
          placeholder="Names and contents"
          maxLength={200}
          value={search}
          onChange={setSearch}
        />
        <Select label="Kind" options={kindOptions} value={kind} onChange={setKind} />
        {mayEdit && <Select label="State" options={stateOptions} value={state} onChange={setState} />}
      </search>
      <Table
        label="Items"
        columns={["Name", "Kind", "State", "Updated", "Actions"]}
        actionsWidth="narrow"
        query={query}
        rows={[...folderRows, ...itemRows]}
        empty={empty}
      />
    </Page>
  );
}

function Crumbs({ folder }: { folder: string }) {
  const paths = folder.split("/").map((_, depth, names) => names.slice(0, depth + 1).join("/"));
  return (
    <nav className={styles.crumbs} aria-label="Folder">
      <a href={folderHref("")}>All</a>
      {paths.map((path) => (
        <Fragment key={path}>
          <ChevronRight />
          <a href={folderHref(path)} aria-current={path === folder ? "page" : undefined}>
            {nameOf(path)}
          </a>
        </Fragment>
      ))}
    </nav>
  );
}
