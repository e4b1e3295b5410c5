import { useQuery } from "@tanstack/react-query";
import { CircleAlert } from "lucide-react";
import { lazy } from "react";
import { useStore } from "zustand";
import type { Draft } from "@/core/draft/draft";
import { openDraftQuery } from "@/core/draft/drafts";
import { useRoute } from "@/core/route";
import { Empty, Loading } from "@/ui/Status";
import layout from "../editor/Editor.module.css";
import { ItemBar } from "../items/ItemBar";
import { NewItem } from "../items/NewItem";
import { Unopened } from "../items/Unopened";
import { AddressButton } from "./AddressButton";
import { DeployedApp } from "./DeployedApp";
import { deployedQuery } from "./deployed";

const AppEditor = lazy(() => import("./AppEditor"));

export default function AppPage() {
  const [id = "new"] = useRoute("apps") ?? [];
  return id === "new" ? <NewItem kind="app" /> : <Opened key={id} id={id} />;
}

/** Those who may not edit an app get it as it is deployed. */
function Opened({ id }: { id: string }) {
  const query = useQuery(openDraftQuery(id));
  const draft = query.data;
  if (!draft) return <Unopened query={query} />;
  return draft.state.item.read_only ? <InUse draft={draft} /> : <AppEditor draft={draft} />;
}

function InUse({ draft }: { draft: Draft }) {
  const release = useStore(draft.store, ({ item }) => item.release);
  const { data, error } = useQuery(deployedQuery(draft.id, true, release));
  return (
    <main className={layout.editor}>
      <ItemBar draft={draft}>
        <AddressButton draft={draft} />
      </ItemBar>
      {data && <DeployedApp {...data} />}
      {error && (
        <Empty icon={CircleAlert} tone="danger" title="This app could not be opened">
          {error.message}
        </Empty>
      )}
      {!data && !error && <Loading>Opening…</Loading>}
    </main>
  );
}
