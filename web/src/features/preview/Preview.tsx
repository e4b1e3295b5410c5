import { useQuery } from "@tanstack/react-query";
import { CircleAlert } from "lucide-react";
import { type ComponentType, lazy, Suspense } from "react";
import { useStore } from "zustand";
import type { Draft } from "@/core/draft/draft";
import { openDraftQuery } from "@/core/draft/drafts";
import type { Files } from "@/core/draft/files";
import { Empty, Loading } from "@/ui/Status";
import { FileTexts } from "../deploy/FileDiffs";
import type { Kind } from "../items/kinds";
import lists from "../items/Lists.module.css";

export interface PreviewProps {
  draft: Draft;
  files: Files;
}

/** How each kind is shown. Each fills a column; a kind with no row shows its files. */
const previews: Partial<Record<Kind, ComponentType<PreviewProps>>> = {
  pipeline: lazy(() => import("./PipelinePreview")),
  workflow: lazy(() => import("./WorkflowPreview")),
  script: lazy(() => import("./ScriptPreview")),
  app: lazy(() => import("./AppPreview")),
  schedule: lazy(() => import("./SchedulePreview")),
};

const loading = <Loading>Loading…</Loading>;

/** An item as the user has it now, to look at. It follows each edit, whoever makes it. */
export function Preview({ id }: { id: string }) {
  const { data: draft, error } = useQuery(openDraftQuery(id));
  if (error) return <Unshown error={error} />;
  return draft ? <Following draft={draft} /> : loading;
}

function Following({ draft }: { draft: Draft }) {
  const { item, files } = useStore(draft.store);
  const View = previews[item.kind] ?? FilesPreview;
  return (
    <Suspense fallback={loading}>
      <View draft={draft} files={files} />
    </Suspense>
  );
}

export function FilesPreview({ files }: Pick<PreviewProps, "files">) {
  return (
    <div className={lists.body}>
      <FileTexts files={files} />
    </div>
  );
}

export function Unshown({ error }: { error: Error }) {
  return (
    <Empty icon={CircleAlert} tone="danger" title="This could not be shown">
      {error.message}
    </Empty>
  );
}
