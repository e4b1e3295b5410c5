import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { History, RotateCcw } from "lucide-react";
import { useState } from "react";
import type { Summary } from "@/api/schema";
import { getItem, openDraft } from "@/core/draft/drafts";
import type { Files } from "@/core/draft/files";
import { formatAgo, formatMoment } from "@/core/format";
import { useMay } from "@/core/session";
import { Button } from "@/ui/Button";
import { Dialog, DialogActions } from "@/ui/Dialog";
import { Segmented } from "@/ui/Segmented";
import { Empty, Loading, Notice } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { discardDraft } from "../items/queries";
import styles from "../review/Review.module.css";
import { VersionList } from "../review/VersionList";
import { Changes } from "./Changes";
import { FileTexts } from "./FileDiffs";
import { shelves } from "./versions";

const titles = { releases: "Deployed versions", saves: "History" };
const views = { change: "What it changed", files: "Files" };

interface Props {
  item: Summary;
  showing: keyof typeof shelves;
  onClose: () => void;
}

/** An item's versions with their diffs. Restoring one is an edit to the draft, which can be undone. */
export function VersionsDialog({ item, showing, onClose }: Props) {
  const shelf = shelves[showing];
  const [chosen, choose] = useState<number>();
  const [view, setView] = useState<keyof typeof views>("change");
  const mayEdit = useMay("edit");
  const list = useInfiniteQuery({
    queryKey: ["items", showing, item.id],
    queryFn: ({ pageParam }) => shelf.list(item.id, pageParam),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
    gcTime: 0,
  });
  const entries = list.data?.pages.flatMap((page) => page.entries) ?? [];
  const entry = entries.find(({ number }) => number === chosen) ?? entries[0];
  const { data: version, error } = useQuery({
    queryKey: [showing, item.id, entry?.number],
    queryFn: () => shelf.get(item.id, entry?.number ?? 0),
    enabled: entry !== undefined,
  });
  const restore = useMutation({
    async mutationFn(files: Files) {
      // A draft that is behind would be merged with the later versions, which would undo the restoring.
      if (showing === "releases" && (await getItem(item.id)).stale) await discardDraft(item.id);
      const draft = openDraft(await getItem(item.id));
      await draft.change(async () => files);
      await draft.save();
    },
    onSuccess() {
      onClose();
      toast("success", `${entry?.name} is now your draft. Deploy it to make it current.`);
    },
  });
  const failure = list.error ?? error;
  return (
    <Dialog title={titles[showing]} size="large" onClose={onClose}>
      {failure && <Notice tone="danger">{failure.message}</Notice>}
      {list.isPending && <Loading>Loading…</Loading>}
      {list.data && !entry && (
        <Empty icon={History} title="Not deployed yet">
          Only you can see this draft. Deploying makes a version that others can see, run and schedule.
        </Empty>
      )}
      {entry && (
        <>
          <div className={styles.history}>
            <VersionList
              versions={entries}
              selected={entry.number}
              onSelect={choose}
              newest={{ number: entries[0]?.number, word: "latest" }}
              formatTime={formatAgo}
              more={list.hasNextPage ? () => list.fetchNextPage() : undefined}
            />
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
            <section aria-label={entry.name} tabIndex={0}>
              <div>
                <Segmented label="Show" options={views} value={view} onChange={setView} />
              </div>
              <p className="muted">
                By {entry.author}, {formatMoment(entry.time)}
              </p>
              {entry.problems && (
                <Notice tone="warning">{`Deployed with errors:\n${entry.problems.join("\n")}`}</Notice>
              )}
              {version &&
                (view === "change" && version.diff ? (
                  <Changes
                    kind={item.kind}
                    before={version.previous}
                    after={version.files}
                    diff={version.diff}
                  />
                ) : (
                  <FileTexts files={version.files} />
                ))}
            </section>
          </div>
          {mayEdit && (
            <DialogActions>
              <Button
                variant="primary"
                icon={RotateCcw}
                isDisabled={!version}
                onPress={() => version && restore.mutate(version.files)}
              >
                Restore {entry.name.toLowerCase()} as my draft
              </Button>
            </DialogActions>
          )}
        </>
      )}
    </Dialog>
  );
}
