import { useQuery } from "@tanstack/react-query";
import { CircleAlert, CircleCheck, ExternalLink, GitMerge, Rocket } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Difference } from "@/api/schema";
import { openDrafts } from "@/core/draft/drafts";
import { formatCount } from "@/core/format";
import { useRoute } from "@/core/route";
import { Button } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { TextField } from "@/ui/Field";
import { Page } from "@/ui/Page";
import { Segmented } from "@/ui/Segmented";
import { Badge, Empty, Loading, Notice, type Tone } from "@/ui/Status";
import { compareHref, itemHref, kinds, type Source } from "../items/kinds";
import styles from "./Deploy.module.css";
import { currentFork } from "./fork";
import { reviewQuery, useDeploy } from "./queries";
import { ReviewView } from "./ReviewView";

const changes: Record<Difference["change"], { word: string; tone: Tone }> = {
  added: { word: "New", tone: "success" },
  changed: { word: "Changed", tone: "accent" },
  renamed: { word: "Moved", tone: "accent" },
  removed: { word: "Deleted", tone: "danger" },
  kept: { word: "Same", tone: "neutral" },
};

const rowsAtOnce = 200;

async function compareAll(source: Source): Promise<Difference[]> {
  await Promise.allSettled([...openDrafts.values()].map((draft) => draft.save()));
  const all: Difference[] = [];
  for (let cursor: string | undefined = ""; cursor !== undefined; ) {
    const query: { source: Source; cursor: string; limit: number } = { source, cursor, limit: 1000 };
    const { items, next } = await unwrap(api.GET("/api/compare", { params: { query } }));
    all.push(...items);
    cursor = next;
  }
  return all;
}

/** Its address is `compare/SOURCE/ID/ID…`; with no ids, everything is chosen. */
export default function ComparePage() {
  const [named, ...preselected] = useRoute("compare") ?? [];
  const fork = currentFork();
  const source: Source = named === "fork" && fork ? "fork" : "drafts";
  const query = useQuery({
    queryKey: ["items", "compare", source],
    queryFn: () => compareAll(source),
    gcTime: 0,
  });
  const sources = fork && (
    <Segmented
      label="Compare"
      options={{ drafts: "My drafts", fork: `Fork to ${fork.parent}` }}
      value={source}
      onChange={(chosen) => location.assign(compareHref(chosen))}
    />
  );
  const note =
    source === "fork"
      ? `What is deployed in ${fork?.name}, against ${fork?.parent}`
      : "Your drafts, against what is deployed";
  return (
    <Page title="Compare and deploy" note={note} actions={sources}>
      {query.error && (
        <Empty
          icon={CircleAlert}
          tone="danger"
          title="The changes did not load"
          actions={<Button onPress={() => query.refetch()}>Try again</Button>}
        >
          {query.error.message}
        </Empty>
      )}
      {query.isPending && <Loading>Comparing…</Loading>}
      {query.data?.length === 0 && (
        <Empty icon={CircleCheck} tone="success" title="Everything is deployed">
          {source === "fork"
            ? "What you deploy in this fork waits here to go to its parent."
            : "Your edits are drafts that only you see. They wait here until you deploy them."}
        </Empty>
      )}
      {!query.error && query.data?.[0] && (
        <Choosing
          key={[source, ...preselected].join()}
          source={source}
          differences={query.data}
          preselected={preselected}
        />
      )}
    </Page>
  );
}

function Choosing({
  source,
  differences,
  preselected,
}: {
  source: Source;
  differences: Difference[];
  preselected: string[];
}) {
  const [chosen, setChosen] = useState(
    () => new Set(preselected.length ? preselected : differences.map(({ id }) => id)),
  );
  const [shownId, show] = useState<string>();
  const [rows, setRows] = useState(rowsAtOnce);
  const [message, setMessage] = useState("");
  const deploy = useDeploy();
  const listed = differences.toSorted(
    (a, b) => Number(preselected.includes(b.id)) - Number(preselected.includes(a.id)),
  );
  const shown = listed.find(({ id }) => id === shownId) ?? listed[0];
  const items = listed.filter(({ id }) => chosen.has(id)).map(({ id, version }) => ({ id, version }));
  function choose(ids: string[]) {
    setChosen(new Set(ids));
    deploy.reset();
  }
  const send = (allow_problems: boolean) =>
    deploy.mutate({ source, items, message, allow_problems }, { onSuccess: () => setMessage("") });
  const anyway = deploy.hasProblems && <Button onPress={() => send(true)}>Deploy anyway</Button>;
  return (
    <div className={styles.columns}>
      <section className={styles.list} aria-label="Changes">
        <div className={styles.all}>
          <Checkbox
            isSelected={items.length === listed.length}
            onChange={(all) => choose(all ? listed.map(({ id }) => id) : [])}
          >
            {items.length} of {formatCount(listed.length, "change")}
          </Checkbox>
        </div>
        <ul>
          {listed.slice(0, rows).map((difference) => {
            const { id, kind, path, change, stale } = difference;
            const Icon = kinds[kind].icon;
            return (
              <li key={id}>
                <Checkbox
                  aria-label={`Deploy ${kind} ${path}`}
                  isSelected={chosen.has(id)}
                  onChange={(on) =>
                    choose(on ? [...chosen, id] : [...chosen].filter((other) => other !== id))
                  }
                />
                <button
                  type="button"
                  title={path}
                  aria-current={difference === shown || undefined}
                  onClick={() => show(id)}
                >
                  <Icon />
                  <span className="truncate spacer">{path}</span>
                  {stale && (
                    <Badge tone="warning" icon={GitMerge}>
                      Behind
                    </Badge>
                  )}
                  <Badge tone={changes[change].tone}>{changes[change].word}</Badge>
                </button>
              </li>
            );
          })}
          {listed.length > rows && (
            <li>
              <Button onPress={() => setRows(rows + rowsAtOnce)}>Show more</Button>
            </li>
          )}
        </ul>
        <div className={styles.sending}>
          {deploy.error && (
            <Notice tone="danger" actions={anyway}>
              {deploy.error.message}
            </Notice>
          )}
          <TextField
            label="Note"
            placeholder="Why, in a few words (optional)"
            maxLength={500}
            value={message}
            onChange={setMessage}
          />
          <Button
            variant="primary"
            icon={Rocket}
            isDisabled={items.length === 0}
            isPending={deploy.isPending}
            onPress={() => send(false)}
          >
            Deploy {formatCount(items.length, "change")}
          </Button>
        </div>
      </section>
      {shown && <Details key={shown.id} source={source} difference={shown} />}
    </div>
  );
}

function Details({ source, difference }: { source: Source; difference: Difference }) {
  const { data: review, error } = useQuery(reviewQuery(source, difference.id));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section className={styles.details} aria-label={difference.path} tabIndex={0}>
      <div className={styles.heading}>
        <h2 className="truncate">{difference.path}</h2>
        <span className="muted spacer">
          {kinds[difference.kind].title}
          {difference.release > 0 && `, against v${difference.release}`}
        </span>
        {difference.change !== "removed" && (
          <Button icon={ExternalLink} onPress={() => location.assign(itemHref(difference))}>
            Open
          </Button>
        )}
      </div>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {!review && !error && <Loading>Comparing…</Loading>}
      {review && <ReviewView source={source} review={review} />}
    </section>
  );
}
