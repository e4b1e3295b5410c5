import { useQuery } from "@tanstack/react-query";
import { Plus, Workflow } from "lucide-react";
import { Suspense, useEffect } from "react";
import { followEvents, onEvent } from "@/api/events";
import { queryClient, recheckSession } from "@/api/queries";
import type { Summary } from "@/api/schema";
import { perform, useAction } from "@/core/actions/registry";
import { toggleSidebar, useSidebarShown } from "@/core/preferences";
import { pipelineHref, useRoutedPage, useRoutedPipeline } from "@/core/route";
import { Button } from "@/ui/Button";
import { Empty, Loading } from "@/ui/Status";
import { Commands } from "../commands/Commands";
import { Editor } from "../editor/Editor";
import { FileDrop } from "../files/FileDrop";
import { PipelineSwitcher } from "../pipelines/PipelineSwitcher";
import { type PipelineName, pipelinesQuery, useCreatePipeline } from "../pipelines/queries";
import { ModelSettings } from "../settings/ModelSettings";
import { pages } from "./pages";
import styles from "./Shell.module.css";
import { Sidebar } from "./Sidebar";

onEvent("connected", () => queryClient.invalidateQueries());

/** With no pipeline in the address, or one that is gone, the one edited last opens. */
function pipelineToOpen(all: Summary[], routed: string | undefined): PipelineName | undefined {
  const found =
    all.find(({ id }) => id === routed) ??
    all.toSorted((a, b) => Date.parse(b.updated) - Date.parse(a.updated))[0];
  return found && { id: found.id, path: found.path };
}

export function Workspace() {
  const routed = useRoutedPipeline();
  const { data: found } = useQuery({ ...pipelinesQuery, select: (all) => pipelineToOpen(all, routed) });
  const name = useRoutedPage() ?? "";
  const page = Object.hasOwn(pages, name) ? pages[name] : undefined;
  const sidebarOpen = useSidebarShown();
  const create = useCreatePipeline();
  const current = page ? undefined : found;

  useEffect(() => followEvents(recheckSession), []);
  useEffect(() => {
    document.title = [page?.title ?? current?.path, "Headrace"].filter(Boolean).join(" · ");
    if (current && current.id !== routed) location.replace(pipelineHref(current.id));
  }, [current, routed, page]);
  useAction("view.sidebar", toggleSidebar);
  useAction("pipeline.new", () => create.mutate());

  return (
    <div className={styles.workspace}>
      {(sidebarOpen || !current) && <Sidebar current={current?.id} />}
      {current && <Editor key={current.id} pipeline={current} />}
      {page && (
        <Suspense>
          <page.View />
        </Suspense>
      )}
      {!current && !page && <NoPipelines />}
      <Commands />
      <PipelineSwitcher />
      <FileDrop />
      <ModelSettings />
    </div>
  );
}

function NoPipelines() {
  const { isPending, error } = useQuery(pipelinesQuery);
  const create = (
    <Button variant="primary" icon={Plus} onPress={() => perform("pipeline.new")}>
      Create a pipeline
    </Button>
  );
  return (
    <main className={styles.alone}>
      {isPending ? (
        <Loading>Loading…</Loading>
      ) : (
        <Empty icon={Workflow} title={error?.message ?? "No pipelines yet"} actions={create}>
          A pipeline reads your files and turns them into the table you want.
        </Empty>
      )}
    </main>
  );
}
