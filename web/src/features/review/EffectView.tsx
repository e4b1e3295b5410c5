import { ArrowRight } from "lucide-react";
import { useState } from "react";
import type { Flow, Page, StepEffect } from "@/api/schema";
import { formatCount, formatNumber } from "@/core/format";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Segmented } from "@/ui/Segmented";
import { Loading, Notice, Spinner } from "@/ui/Status";
import { ProblemText } from "../results/ProblemText";
import { Table } from "../results/Table";
import { useDataEffect } from "./effect";
import type { Proposal } from "./proposal";
import styles from "./Review.module.css";

const kinds = { dropped: "Dropped", added: "Added", sample: "After" };
type Kind = keyof typeof kinds;

const peekedRows = 3;
const peekedColumns = 12;

/** The result's rows before and after, and a glimpse of those that differ. */
export function ResultEffect({ proposal }: { proposal: Proposal }) {
  const { data: effect, error, refetch } = useDataEffect(proposal);
  const [opened, setOpened] = useState<Kind>();
  if (error) {
    return (
      <Notice tone="warning" actions={<Button onPress={() => refetch()}>Try again</Button>}>
        The effect on the data could not be computed. {error.message}
      </Notice>
    );
  }
  if (!effect) {
    return (
      <p className={styles.counts} role="status">
        <Spinner /> <span className="muted">Trying it on your data…</span>
      </p>
    );
  }
  const { rows_before: before, rows_after: after, dropped, added, problem } = effect;
  const differing = (["dropped", "added"] as const).filter((kind) => effect[kind]?.total);
  return (
    <section className={styles.effect} aria-label="Effect on the data">
      {after !== undefined && (
        <p className={styles.counts}>
          <span className="muted">Result</span>
          {before !== undefined && (
            <>
              {formatNumber(before)} <ArrowRight aria-label="becomes" />{" "}
            </>
          )}
          <strong>{formatCount(after, "row")}</strong>
          {dropped?.total === 0 && added?.total === 0 && <span className="muted">none dropped or added</span>}
        </p>
      )}
      {problem && proposal.newErrors.length === 0 && (
        <Notice tone="warning">
          There would be no rows to show. <ProblemText problem={problem} />
        </Notice>
      )}
      {(differing.length > 0 ? differing : (["sample"] as const)).map((kind) => (
        <Peek key={kind} kind={kind} page={effect[kind]} onOpen={() => setOpened(kind)} />
      ))}
      {opened && (
        <RowsDialog
          proposal={proposal}
          title="Rows of the result"
          kind={opened}
          onClose={() => setOpened(undefined)}
        />
      )}
    </section>
  );
}

const peeks = {
  dropped: { tone: "danger", title: (rows: number) => `${formatCount(rows, "row")} dropped` },
  added: { tone: "success", title: (rows: number) => `${formatCount(rows, "row")} added` },
  sample: { tone: "neutral", title: () => "First rows" },
};

function Peek({ kind, page, onOpen }: { kind: Kind; page?: Page; onOpen: () => void }) {
  if (!page?.total) return null;
  const title = peeks[kind].title(page.total);
  const columns = page.columns.slice(0, peekedColumns);
  return (
    <div className={styles.peek} data-tone={peeks[kind].tone}>
      <div className={styles.peekHeading}>
        <strong>{title}</strong>
        <button type="button" className={styles.link} aria-label={`Show more: ${title}`} onClick={onOpen}>
          Show more
        </button>
      </div>
      <table aria-label={title}>
        <thead>
          <tr>
            {columns.map(({ name }) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {page.rows.slice(0, peekedRows).map((row, place) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: rows have no identity but their place
            <tr key={place}>
              {columns.map(({ name }, at) => (
                <td key={name}>{row[at] ?? <i className="muted">null</i>}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A step's rows in and out, on each side that has it. */
export function StepCounts({
  proposal,
  effect,
  name,
}: {
  proposal: Proposal;
  effect: StepEffect;
  name: string;
}) {
  const [opened, setOpened] = useState(false);
  const { node, before, after } = effect;
  const flow = (side: Flow) =>
    [
      side.in.length > 0 && `${side.in.map(formatNumber).join(" and ")} in`,
      `${side.out.map(formatNumber).join(" and ")} out`,
    ]
      .filter(Boolean)
      .join(", ");
  if (!before && !after) return null;
  return (
    <p className={styles.flow}>
      <span className="spacer">
        Rows: {after ? <strong>{flow(after)}</strong> : "was"}{" "}
        {before && (after ? `(was ${flow(before)})` : flow(before))}
      </span>
      {after && (
        <button
          type="button"
          className={styles.link}
          aria-label={`Show rows of ${name}`}
          onClick={() => setOpened(true)}
        >
          Show rows
        </button>
      )}
      {opened && (
        <RowsDialog
          proposal={proposal}
          step={node}
          title={`Rows of ${name}`}
          onClose={() => setOpened(false)}
        />
      )}
    </p>
  );
}

interface RowsProps {
  proposal: Proposal;
  step?: string;
  title: string;
  kind?: Kind;
  onClose: () => void;
}

function RowsDialog({ proposal, step, title, kind: first, onClose }: RowsProps) {
  const { data: effect, error } = useDataEffect(proposal, step);
  const [chosen, setChosen] = useState(first);
  const present = (Object.keys(kinds) as Kind[]).filter((kind) => effect?.[kind]);
  const kind = chosen ?? present.find((other) => effect?.[other]?.total) ?? "sample";
  const page = effect?.[kind];
  const options = Object.fromEntries(
    present.map((id) => [id, `${kinds[id]} (${formatNumber(effect?.[id]?.total ?? 0)})`]),
  );
  return (
    <Dialog title={title} size="large" onClose={onClose}>
      {present.length > 1 && (
        <div>
          <Segmented
            label="Rows"
            options={options as Record<Kind, string>}
            value={kind}
            onChange={setChosen}
          />
        </div>
      )}
      {error && <Notice tone="danger">{error.message}</Notice>}
      {effect?.problem && (
        <Notice tone="warning">
          <ProblemText problem={effect.problem} />
        </Notice>
      )}
      {!effect && !error && <Loading>Comparing rows…</Loading>}
      {page && (
        <div className={styles.rows}>
          <Table
            key={kind}
            label={`${kinds[kind]} rows`}
            page={{ ...page, total: page.rows.length }}
            onTurn={() => {}}
            note={page.total > page.rows.length && `The first of ${formatNumber(page.total)}`}
          />
        </div>
      )}
      {present.length > 1 && (
        <p className="muted">
          Rows are compared on the columns that both sides have, so one whose values change counts as dropped
          and added.
        </p>
      )}
    </Dialog>
  );
}
