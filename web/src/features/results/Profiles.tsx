import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { BinCount, Column, ColumnProfile } from "@/api/schema";
import { typeLabel } from "@/core/columns";
import { formatCount, formatNumber } from "@/core/format";
import { useSettled } from "@/core/useSettled";
import { Loading, Spinner } from "@/ui/Status";
import styles from "./Profiles.module.css";
import { type Frame, useQuestion } from "./question";
import results from "./Results.module.css";
import { Unanswered } from "./Unanswered";

const cardWidth = 220;
const scrollingPause = 120;
const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 3 });

/** A card for each column. Only those in view are computed. */
export default function Profiles({ frame }: { frame: Frame }) {
  const { key, route, body } = useQuestion(frame);
  const columns = frame.node.outputs[frame.port]?.columns ?? [];
  const scroller = useRef<HTMLElement>(null);
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => cardWidth,
    overscan: 0,
  });
  const cards = across.getVirtualItems();
  const inView = useSettled(cards.map(({ index }) => index).join(), scrollingPause);
  const query = useQuery({
    queryKey: [...key, "profiles", inView],
    queryFn({ signal }) {
      const request = { ...body, columns: inView.split(",").map(Number) };
      return unwrap(api.POST("/api/pipelines/{pipeline}/profiles", { ...route, body: request, signal }));
    },
    enabled: inView !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { profiles = [], problem } = query.data ?? {};
  if (query.error || (problem && problem.code !== "no-column")) {
    return <Unanswered what="The profile" query={query} problem={problem} />;
  }
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it */}
      <section ref={scroller} className={styles.strip} aria-label="Column profiles" tabIndex={0}>
        <div style={{ width: across.getTotalSize() }}>
          {cards.map(({ index, start, size }) => {
            const { name, type } = columns[index] as Column;
            const profile = profiles.find(({ column }) => column === index);
            return (
              <article
                key={index}
                className={styles.card}
                aria-label={name}
                style={{ left: start, width: size }}
              >
                <header title={name}>
                  <strong className="truncate">{name}</strong>{" "}
                  <code className="truncate">{typeLabel(type)}</code>
                </header>
                {profile ? (
                  <Summary profile={profile} ofLengths={type.kind === "List"} />
                ) : (
                  <Loading>Counting…</Loading>
                )}
              </article>
            );
          })}
        </div>
      </section>
      <div className={results.footer}>
        <span>{formatCount(columns.length, "column")}</span>
        <span className={results.note}>
          {query.isFetching ? (
            <Spinner />
          ) : (
            profiles[0] && `Exact, over all ${formatCount(profiles[0].rows, "row")}`
          )}
        </span>
      </div>
    </>
  );
}

function Summary({ profile, ofLengths }: { profile: ColumnProfile; ofLengths: boolean }) {
  const { rows, nulls, distinct, nan, infinite, min, max, bins, top } = profile;
  const facts = {
    Nulls: nulls > 0 ? `${formatNumber(nulls)} (${percent.format(nulls / rows)})` : "0",
    Distinct: formatNumber(distinct),
    NaN: nan && formatNumber(nan),
    Infinite: infinite && formatNumber(infinite),
    [ofLengths ? "Shortest" : "Min"]: min === "" ? "(empty)" : min,
    [ofLengths ? "Longest" : "Max"]: max === "" ? "(empty)" : max,
  };
  return (
    <>
      {bins && <Histogram bins={bins} />}
      {top && (
        <ol className={styles.top} aria-label="Commonest values">
          {top.map(({ value, rows: count }, rank) => (
            <li
              // biome-ignore lint/suspicious/noArrayIndexKey: two values may be cut to the same text
              key={rank}
              title={value}
              style={{ backgroundSize: `${(100 * count) / (rows - nulls)}% 100%` }}
            >
              <span className="truncate">{value || <em>(empty)</em>}</span> {formatNumber(count)}
            </li>
          ))}
        </ol>
      )}
      {!bins && !top && <p className={styles.nothing}>{distinct ? "No finite value" : "No value"}</p>}
      <dl>
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd className="truncate" title={value}>
                  {value}
                </dd>
              </div>
            ),
        )}
      </dl>
    </>
  );
}

function Histogram({ bins }: { bins: BinCount[] }) {
  const tallest = Math.max(...bins.map(({ rows }) => rows));
  const describe = ({ label, rows }: BinCount) => `${label}: ${formatCount(rows, "row")}`;
  const filled = bins.filter(({ rows }) => rows > 0);
  return (
    <div className={styles.histogram} role="img" aria-label={`Histogram. ${filled.map(describe).join("; ")}`}>
      {bins.map((bin) => (
        <span key={bin.label} title={describe(bin)}>
          {bin.rows > 0 && <span style={{ height: `${(100 * bin.rows) / tallest}%` }} />}
        </span>
      ))}
    </div>
  );
}
