import { useQuery } from "@tanstack/react-query";
import { FilePen, GitCompareArrows, GitMerge, Rocket, Undo2 } from "lucide-react";
import { formatCount } from "@/core/format";
import { href } from "@/core/route";
import { Button } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { Badge, Empty, Loading, Notice, type Tone } from "@/ui/Status";
import { currentFork } from "../deploy/fork";
import { reviewQuery } from "../deploy/queries";
import { ReviewView } from "../deploy/ReviewView";
import { compareHref, itemHref, kinds } from "../items/kinds";
import { useItemDialog } from "../items/useItemDialog";
import styles from "./Bench.module.css";
import { draftsOf, type Edit, review } from "./work";

const states: Record<Edit["state"], [Tone, string]> = {
  draft: ["accent", "Draft"],
  deployed: ["success", "Deployed"],
  discarded: ["neutral", "Discarded"],
  deleted: ["danger", "Deleted"],
};

/** The items that a chat has changed. Each draft shows its diff, and is deployed or discarded by itself or with the others. */
export function Edits({ edits }: { edits: Edit[] }) {
  if (edits.length === 0) {
    return (
      <Empty icon={FilePen} title="No edits">
        What the copilot writes is listed here, to review and deploy.
      </Empty>
    );
  }
  const drafts = draftsOf(edits);
  const fork = currentFork();
  const deployed = edits.filter(({ state }) => state === "deployed").map(({ id }) => id);
  return (
    <>
      <ul className={styles.edits} aria-label="Edits">
        {edits.map((edit) => (
          <Row key={edit.id} edit={edit} isOpen={drafts.length <= 3} />
        ))}
      </ul>
      <div className={styles.footer}>
        <span className="muted spacer">
          {drafts.length > 0
            ? `${formatCount(drafts.length, "draft")}, which only you see`
            : "No draft is left"}
        </span>
        {fork && deployed.length > 0 && (
          <Button icon={GitCompareArrows} onPress={() => location.assign(compareHref("fork", deployed))}>
            Compare with {fork.parent}
          </Button>
        )}
        {drafts.length > 0 && (
          <Button variant="primary" icon={Rocket} onPress={() => review(drafts)}>
            Review the changes
          </Button>
        )}
      </div>
    </>
  );
}

function Row({ edit, isOpen }: { edit: Edit; isOpen: boolean }) {
  const { kind, path, state, release, stale, created } = edit;
  const [dialog, ask] = useItemDialog({ ...edit, code_version: edit.version });
  const [tone, word] = states[state];
  const Icon = kinds[kind].icon;
  return (
    <li aria-label={path}>
      <header>
        <Icon />
        <a className="truncate" title={path} href={state === "deleted" ? href("trash") : itemHref(edit)}>
          {path}
        </a>
        <Badge tone={tone}>{state === "draft" && !release ? "New" : word}</Badge>
        {stale && (
          <Badge tone="warning" icon={GitMerge}>
            Behind
          </Badge>
        )}
        <span className="spacer" />
        {state === "draft" && (
          <div className={styles.buttons}>
            {/* With nothing deployed to go back to, discarding a draft is deleting its item, which may be the user's own work. */}
            {(release || created) && (
              <Button variant="quiet" icon={Undo2} onPress={() => ask(release ? "discard" : "delete")}>
                Discard
              </Button>
            )}
            <Button icon={Rocket} onPress={() => ask("deploy")}>
              Deploy
            </Button>
          </div>
        )}
      </header>
      {state === "draft" && (
        <Disclosure title="Changes" defaultExpanded={isOpen}>
          <Diff key={`${edit.version} ${release}`} id={edit.id} />
        </Disclosure>
      )}
      {dialog}
    </li>
  );
}

function Diff({ id }: { id: string }) {
  const { data, error } = useQuery({ ...reviewQuery("drafts", id), refetchOnMount: "always" });
  if (error) return <Notice tone="danger">{error.message}</Notice>;
  return data ? <ReviewView source="drafts" review={data} /> : <Loading>Comparing…</Loading>;
}
