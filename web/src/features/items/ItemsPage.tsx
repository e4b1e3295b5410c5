import { useQuery } from "@tanstack/react-query";
import { ChevronRight, Folder, GitFork, LayoutList, Plus, SearchX, Trash2 } from "lucide-react";
import { Fragment, useState } from "react";
import type { Summary } from "@/api/schema";
import { href, useRoute } from "@/core/route";
import { useMay } from "@/core/session";
import { Button } from "@/ui/Button";
import { TextField } from "@/ui/Field";
import { Page } from "@/ui/Page";
import { Select } from "@/ui/Select";
import { ListTable, When } from "../admin/ListTable";
import { usePaged } from "../admin/paged";
import { ImportButton } from "../moving/ImportButton";
import { ItemMenu } from "./ItemMenu";
import { folderHref, itemHref, type Kind, kinds, nameOf } from "./kinds";
import styles from "./Lists.module.css";
import { Name } from "./Name";
import { NewMenu } from "./NewMenu";
import { foldersQuery, listItems } from "./queries";
import { Standing } from "./Standing";

/** A folder's path, or an item. */
type Row = string | Summary;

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
  const listing = usePaged(
    ["items", filter],
    (cursor) => listItems({ ...filter, cursor }),
    ({ items }): Row[] => items,
    { keepsRows: true },
  );
  const { data: folders = [] } = useQuery(foldersQuery(folder));
  const rows = listing.rows && [...(browsing ? folders : []), ...listing.rows];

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
      {mayEdit && <ImportButton folder={folder} />}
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
  const invitation = mayEdit
    ? "Start a pipeline, a script or a workflow with New."
    : "What your team deploys appears here.";
  return (
    <Page title="Items" note={folder && <Crumbs folder={folder} />} actions={actions}>
      <div className={styles.body}>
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
        <ListTable
          label="Items"
          listing={{ ...listing, rows }}
          keyOf={(row) => (typeof row === "string" ? `${row}/` : row.id)}
          columns={{
            name: (row) =>
              typeof row === "string" ? (
                <Name icon={Folder} name={nameOf(row)} href={folderHref(row)} />
              ) : (
                <Name
                  icon={kinds[row.kind].icon}
                  name={browsing ? nameOf(row.path) : row.path}
                  detail={row.summary}
                  href={itemHref(row)}
                />
              ),
            kind: (row) => (
              <span className="muted">{typeof row === "string" ? "Folder" : kinds[row.kind].title}</span>
            ),
            state: (row) => typeof row !== "string" && <Standing item={row} />,
            updated: (row) => typeof row !== "string" && <When time={row.updated} />,
          }}
          actions={(row) => typeof row !== "string" && <ItemMenu item={row} />}
          empty={
            browsing
              ? { icon: LayoutList, title: "Nothing here yet", text: invitation }
              : {
                  icon: SearchX,
                  title: "Nothing matches",
                  text: "Every word must be in an item’s path, summary or contents.",
                }
          }
        />
      </div>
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
