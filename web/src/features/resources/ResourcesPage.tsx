import { useQuery } from "@tanstack/react-query";
import { Lock, Plug, Plus, Variable } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { inItem } from "@/core/draft/drafts";
import { href, useRoute, useRoutedPage } from "@/core/route";
import { useMay } from "@/core/session";
import { useSettled } from "@/core/useSettled";
import { Button } from "@/ui/Button";
import { TextField } from "@/ui/Field";
import { Page } from "@/ui/Page";
import { Segmented } from "@/ui/Segmented";
import { Badge } from "@/ui/Status";
import { ListTable } from "../admin/ListTable";
import { type Listing, usePaged } from "../admin/paged";
import { BrowseTables, isDatabase } from "../connections/BrowseTables";
import { ItemMenu } from "../items/ItemMenu";
import ItemView from "../items/ItemView";
import { typesQuery } from "./queries";
import { ResourceDialog } from "./ResourceDialog";
import styles from "./Resources.module.css";
import { VariableDialog } from "./VariableDialog";

const tabs = { resources: "Resources", variables: "Variables" };
type Tab = keyof typeof tabs;

/** The deployed resources or variables, with the one that the address names open above them. */
export default function ResourcesPage() {
  const tab = useRoutedPage() as Tab;
  const id = useRoute(tab)?.[0];
  const [search, setSearch] = useState("");
  const settled = useSettled(search, 200);
  const { data: item, error } = useQuery({
    queryKey: ["items", "opened", id],
    queryFn: () => unwrap(api.GET("/api/items/{item}", inItem(id ?? ""))),
    enabled: Boolean(id) && id !== "new",
  });
  const mayEdit = useMay("edit");
  const Dialog = tab === "resources" ? ResourceDialog : VariableDialog;
  const go = (...parts: string[]) => location.assign(href(...parts));

  // The forms deploy at once, so a draft is shown as the text that it is.
  if (item?.draft || error) return <ItemView id={id} />;
  const add = mayEdit && (
    <Button variant="primary" icon={Plus} onPress={() => go(tab, "new")}>
      {tab === "resources" ? "New resource" : "New variable"}
    </Button>
  );
  return (
    <Page title="Resources" actions={add}>
      <div className={styles.body}>
        <div className={styles.filters}>
          <Segmented label="Kind" options={tabs} value={tab} onChange={go} />
          <TextField inline label="Search" type="search" value={search} onChange={setSearch} />
        </div>
        {tab === "resources" ? <Resources search={settled} /> : <Variables search={settled} />}
      </div>
      {id === "new" && <Dialog onClose={() => go(tab)} />}
      {item && <Dialog key={id} path={item.path} readOnly={item.read_only} onClose={() => go(tab)} />}
    </Page>
  );
}

function useFollowed<Row>(listing: Listing<Row>): Listing<Row> {
  const { retry } = listing;
  useEffect(() => {
    const mounted = new AbortController();
    for (const type of ["item", "item_deleted"] as const) {
      onEvent(type, ({ kind }) => (kind === "resource" || kind === "variable") && retry(), mounted.signal);
    }
    return () => mounted.abort();
  }, [retry]);
  return listing;
}

function PathLink({ tab, id, children }: { tab: Tab; id: string; children: ReactNode }) {
  return (
    <a className={styles.path} href={href(tab, id)}>
      {children}
    </a>
  );
}

function Resources({ search }: { search: string }) {
  const { data: types } = useQuery(typesQuery);
  const listing = usePaged(
    ["resources", search],
    (cursor) => unwrap(api.GET("/api/resources", { params: { query: { cursor, search } } })),
    (page) => page.resources,
  );
  return (
    <ListTable
      label="Resources"
      listing={useFollowed(listing)}
      keyOf={({ id }) => id}
      columns={{
        path: ({ id, path }) => (
          <PathLink tab="resources" id={id}>
            {path}
          </PathLink>
        ),
        type: ({ type }) => types?.find(({ name }) => name === type)?.title ?? <code>{type}</code>,
        description: ({ description }) => <span className="muted">{description}</span>,
      }}
      actions={(item) => (
        <>
          {isDatabase(item.type) && <BrowseTables path={item.path} />}
          <ItemMenu item={item} />
        </>
      )}
      empty={{
        icon: Plug,
        title: search ? "No resource matches" : "No resources yet",
        text: "A resource says how to reach a database, a bucket or an API. Pipelines and scripts name it by its path.",
      }}
    />
  );
}

function Variables({ search }: { search: string }) {
  const listing = usePaged(
    ["variables", search],
    (cursor) => unwrap(api.GET("/api/variables", { params: { query: { cursor, search } } })),
    (page) => page.variables,
  );
  return (
    <ListTable
      label="Variables"
      listing={useFollowed(listing)}
      keyOf={({ id }) => id}
      columns={{
        path: ({ id, path, secret }) => (
          <PathLink tab="variables" id={id}>
            {path}
            {secret && (
              <Badge tone="neutral" icon={Lock}>
                Secret
              </Badge>
            )}
          </PathLink>
        ),
        description: ({ summary }) => <span className="muted">{summary}</span>,
      }}
      actions={(item) => <ItemMenu item={item} />}
      empty={{
        icon: Variable,
        title: search ? "No variable matches" : "No variables yet",
        text: "Keep a setting or a secret here, and refer to it as $var:PATH.",
      }}
    />
  );
}
