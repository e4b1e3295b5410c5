import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useEffect, useState } from "react";
import { tab } from "@/api/client";
import { followEvents, onEvent } from "@/api/events";
import { queryClient, recheckSession } from "@/api/queries";
import { useAction } from "@/core/actions/registry";
import { toggleSidebar, useSidebarShown } from "@/core/preferences";
import { href, pipelineHref, useRoutedPage, useRoutedPipeline } from "@/core/route";
import { useMay } from "@/core/session";
import { phone, useMediaQuery } from "@/core/useMediaQuery";
import { Loading } from "@/ui/Status";
import { SidePanel } from "../chats/SidePanel";
import { Commands } from "../commands/Commands";
import { Editor } from "../editor/Editor";
import { FileDrop } from "../files/FileDrop";
import { useOpenItem } from "../items/ItemTree";
import { listItems, useCreateItem } from "../items/queries";
import { Unopened } from "../items/Unopened";
import { ModelSettings } from "../settings/ModelSettings";
import { useGuide } from "../templates/guide";
import { pages } from "./pages";
import styles from "./Shell.module.css";
import { Sidebar } from "./Sidebar";

const GuideBar = lazy(() => import("../templates/GuideBar"));
const ItemFinder = lazy(() => import("../items/ItemFinder"));

onEvent("connected", () => queryClient.invalidateQueries());

export function Workspace() {
  const pipeline = useRoutedPipeline();
  const name = useRoutedPage() ?? "";
  const page = Object.hasOwn(pages, name) ? pages[name] : undefined;
  const editing = useOpenItem(({ path }) => path);
  const sidebarOpen = useSidebarShown();
  const isPhone = useMediaQuery(phone);
  const isGuided = useGuide(({ workspace }) => workspace === tab.workspace);
  const [finding, setFinding] = useState(false);
  const create = useCreateItem();

  useEffect(() => followEvents(recheckSession), []);
  useEffect(() => {
    document.title = [editing ?? page?.title, "Headrace"].filter(Boolean).join(" · ");
  }, [editing, page]);
  useAction("view.sidebar", toggleSidebar);
  useAction("pipeline.new", () => create.mutate({ kind: "pipeline" }), useMay("edit"));
  useAction("pipeline.switch", () => setFinding(true));

  return (
    <div className={styles.window}>
      <Suspense>{isGuided && <GuideBar />}</Suspense>
      <div className={styles.workspace}>
        {/* Only an editor has a button that brings the sidebar back. */}
        {(sidebarOpen || isPhone || (page && !editing)) && <Sidebar current={pipeline} Aside={page?.Aside} />}
        {pipeline && <Editor key={pipeline} id={pipeline} />}
        {page && (
          <Suspense fallback={<Loading>Loading…</Loading>}>
            <page.View />
          </Suspense>
        )}
        {!pipeline && !page && <Home />}
        <SidePanel />
        <Commands />
        <Suspense>{finding && <ItemFinder onClose={() => setFinding(false)} />}</Suspense>
        <FileDrop />
        <ModelSettings />
      </div>
    </div>
  );
}

/** With nothing in the address, the pipeline that the user drafted last opens, or else the list of items. */
function Home() {
  const query = useQuery({
    queryKey: ["home"],
    queryFn: () => listItems({ kind: ["pipeline"], drafts: true, limit: 1000 }),
    gcTime: 0,
  });
  const drafts = query.data?.items;
  const page = useRoutedPage();
  useEffect(() => {
    const latest = drafts?.toSorted((a, b) => Date.parse(b.updated) - Date.parse(a.updated))[0];
    // The address may have changed since this was drawn, with its event yet to come.
    if (drafts && location.hash.split("/")[1] === page)
      location.replace(latest ? pipelineHref(latest.id) : href("items"));
  }, [drafts, page]);
  return <Unopened query={query} />;
}
