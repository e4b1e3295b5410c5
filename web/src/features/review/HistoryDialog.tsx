import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { RotateCcw } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Version, VersionSummary } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { codeOf, withCode } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { Button } from "@/ui/Button";
import { CodeBlock } from "@/ui/CodeBlock";
import { Dialog, DialogActions } from "@/ui/Dialog";
import { Segmented } from "@/ui/Segmented";
import { Loading, Notice } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { useEditor } from "../editor/context";
import { DiffView } from "./DiffView";
import { hideHistory, showHistory, useShownHistory } from "./history";
import styles from "./Review.module.css";
import { VersionList } from "./VersionList";

const views = { change: "What it changed", restore: "What restoring changes", code: "Code" };
const origins: Record<VersionSummary["origin"], string> = {
  editor: "",
  typing: "",
  copilot: "Copilot: ",
  undo: "Undo: ",
  redo: "Redo: ",
  merge: "Merge: ",
  discard: "Discard: ",
  deploy: "Deploy: ",
};
const moment = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

/** Every saved version of the pipeline, with its diff. Restoring one is an edit like any other. */
export default function HistoryDialog() {
  const { draft } = useEditor().open;
  const latest = useStore(draft.store, ({ item }) => item.version);
  const number = useShownHistory(({ version }) => version) ?? latest;
  const [view, setView] = useState<keyof typeof views>("change");
  const { data: version, error } = useQuery({
    queryKey: ["version", draft.id, number],
    queryFn: () =>
      unwrap(
        api.GET("/api/pipelines/{pipeline}/versions/{version}", {
          params: { path: { pipeline: draft.id, version: number } },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  const restore = useMutation({
    mutationFn: ({ files }: Version) => draft.change(async () => files),
    onSuccess(_, restored) {
      hideHistory();
      toast("success", `Version ${restored.version} is restored. Undo takes that back.`);
    },
  });
  return (
    <Dialog title="History" size="large" onClose={hideHistory}>
      <div className={styles.history}>
        <Versions draft={draft} latest={latest} selected={number} />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
        <section aria-label={`Version ${number}`} tabIndex={0}>
          <div>
            <Segmented label="Show" options={views} value={view} onChange={setView} />
          </div>
          {error && <Notice tone="danger">{error.message}</Notice>}
          {version && <Contents version={version} view={view} />}
        </section>
      </div>
      <DialogActions>
        <Button
          variant="primary"
          icon={RotateCcw}
          isDisabled={version?.version !== number || number === latest}
          onPress={() => version && restore.mutate(version)}
        >
          Restore version {number}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function Versions({ draft, latest, selected }: { draft: Draft; latest: number; selected: number }) {
  const { data, error, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ["versions", draft.id, latest],
    queryFn: ({ pageParam: before }) =>
      unwrap(
        api.GET("/api/pipelines/{pipeline}/versions", {
          params: { path: { pipeline: draft.id }, query: { before } },
        }),
      ),
    initialPageParam: 0,
    getNextPageParam: ({ versions, more }) => (more ? versions.at(-1)?.version : undefined),
    placeholderData: keepPreviousData,
  });
  if (!data)
    return <div>{error ? <Notice tone="danger">{error.message}</Notice> : <Loading>Loading…</Loading>}</div>;
  const versions = data.pages
    .flatMap((page) => page.versions)
    .map(({ version, saved, origin, summary }) => ({
      number: version,
      name: `Version ${version}`,
      time: saved,
      summary: origins[origin] + summary,
    }));
  return (
    <VersionList
      versions={versions}
      selected={selected}
      onSelect={showHistory}
      newest={{ number: latest, word: "current" }}
      formatTime={(time) => moment.format(new Date(time))}
      more={hasNextPage ? () => fetchNextPage() : undefined}
    />
  );
}

function Contents({ version, view }: { version: Version; view: keyof typeof views }) {
  const { draft, checker } = useEditor().open;
  const current = useStore(draft.store, ({ files }) => files);
  const before = view === "restore" ? current : (version.previous ?? withCode({}, ""));
  const { data, error } = useQuery({
    queryKey: ["version diff", before, version.files],
    queryFn: () => lang.diff({ before, after: version.files, facts: checker.facts }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (view === "code") return <CodeBlock label="Code" text={codeOf(version.files)} />;
  if (error) return <Notice tone="danger">{error.message}</Notice>;
  return data && <DiffView diff={data.diff} graph={data.graph} />;
}
