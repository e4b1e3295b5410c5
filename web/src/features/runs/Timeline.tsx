import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Run } from "@/api/schema";
import { formatCount, formatDuration, formatMoment } from "@/core/format";
import { stepEvents, useRefetchOn } from "@/core/useRefetchOn";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import { usePaged } from "../admin/paged";
import { isUnderWay, type RunStatus, runMarks } from "./marks";
import { StatusBadge } from "./Output";
import type { RunStep } from "./queries";
import styles from "./Timeline.module.css";

interface Props {
  run: Run;
  /** A record's key, or nothing for the whole run. */
  selected?: string;
  select(key: string | undefined): void;
}

/** In milliseconds of the clock. */
interface Span {
  from: number;
  to: number;
}

type Shared = Props & { whole: Span; depth: number };

const holders = [
  "forloopflow",
  "whileloopflow",
  "branchone",
  "branchall",
  "flow",
  "iteration",
  "branch",
  "aiagent",
];
const origins = { mock: "mocked", cache: "from the cache", earlier_run: "kept from the earlier run" };
const noEvents = [] as const;

function useNow(ticking: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return now;
}

/** When each step, iteration and branch ran. What lies in one is fetched when it is opened. */
export function Timeline(props: Props) {
  const { run, selected, select } = props;
  const now = useNow(isUnderWay(run.status));
  const from = Date.parse(run.started);
  const whole = { from, to: Math.max(isUnderWay(run.status) ? now : from + run.seconds * 1000, from + 1) };
  return (
    <section className={styles.timeline} aria-label="Timeline">
      <Row
        name="Whole run"
        status={run.status as RunStatus}
        span={whole}
        whole={whole}
        depth={0}
        chosen={selected === undefined}
        onChoose={() => select(undefined)}
      />
      <Level {...props} whole={whole} depth={0} parent="" live={isUnderWay(run.status)} />
    </section>
  );
}

function Level({ parent, live, ...shared }: Shared & { parent: string; live: boolean }) {
  const run = shared.run.id;
  const { rows, error, retry, more } = usePaged(
    ["steps", run, parent],
    (cursor) =>
      unwrap(
        api.GET("/api/runs/{run}/steps", { params: { path: { run }, query: { parent, cursor, limit: 50 } } }),
      ),
    ({ steps }) => steps.filter(({ type }) => type !== "note"),
    { keepsRows: true },
  );
  // Each level is fetched once more after it has ended.
  const [settled, setSettled] = useState(!live);
  useRefetchOn(live ? stepEvents : noEvents, retry);
  useEffect(() => {
    if (!live && !settled) retry();
    setSettled(!live);
  }, [live, settled, retry]);
  // The way to the failure is open from the start.
  const failed = rows?.find(({ status }) => status === "failed");
  if (error) return <Notice tone="danger">{error.message}</Notice>;
  return (
    <ul>
      {rows?.map((step) => (
        <Entry key={step.key} step={step} atFault={step === failed} {...shared} />
      ))}
      {more && (
        <li style={{ paddingLeft: indent(shared.depth) + 16 }}>
          <Button variant="quiet" onPress={more}>
            Show more
          </Button>
        </li>
      )}
    </ul>
  );
}

function nameOf({ type, id, index = 0 }: RunStep): string {
  if (type === "iteration") return `Iteration ${index}`;
  return type === "branch" ? `Branch ${index}` : id;
}

function remarkOn({ total, retries, origin, wake_at, status }: RunStep): string {
  return [
    total && formatCount(total, "iteration"),
    retries && `try ${retries + 1}`,
    origin && origins[origin],
    wake_at && isUnderWay(status) && `until ${formatMoment(wake_at)}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function Entry({ step, atFault, ...shared }: Shared & { step: RunStep; atFault: boolean }) {
  const { selected, select, whole, depth } = shared;
  const [toggled, setToggled] = useState<boolean>();
  const holds = holders.includes(step.type);
  const open = holds && (toggled ?? (atFault || Boolean(selected?.startsWith(`${step.key}/`))));
  const span = { from: Date.parse(step.started), to: step.ended ? Date.parse(step.ended) : whole.to };
  return (
    <li>
      <Row
        {...{ span, whole, depth }}
        name={nameOf(step)}
        remark={remarkOn(step)}
        status={step.status}
        chosen={selected === step.key}
        onChoose={() => select(step.key)}
      >
        {holds && (
          <button
            type="button"
            className={styles.toggle}
            aria-label={`Inside ${step.key}`}
            aria-expanded={open}
            onClick={() => setToggled(!open)}
          >
            <ChevronRight />
          </button>
        )}
      </Row>
      {open && <Level {...shared} depth={depth + 1} parent={step.key} live={isUnderWay(step.status)} />}
    </li>
  );
}

interface RowProps {
  name: string;
  remark?: string;
  status: RunStatus;
  span: Span;
  whole: Span;
  depth: number;
  chosen: boolean;
  onChoose(): void;
  /** Goes before the name. */
  children?: ReactNode;
}

const indent = (depth: number) => 4 + 14 * depth;

function Row({ name, remark, status, span, whole, depth, chosen, onChoose, children }: RowProps) {
  // A step that was kept from an earlier run lies before this one.
  const place = (time: number) =>
    100 * Math.min(Math.max((time - whole.from) / (whole.to - whole.from), 0), 1);
  const bar = { left: `${place(span.from)}%`, width: `${place(span.to) - place(span.from)}%` };
  return (
    <div className={styles.row} data-chosen={chosen || undefined}>
      <div className={styles.name} style={{ paddingLeft: indent(depth) }}>
        {children || <span className={styles.toggle} />}
        <button
          type="button"
          className={styles.choose}
          aria-pressed={chosen}
          title={remark}
          onClick={onChoose}
        >
          {name}
          {remark && <span className="muted"> {remark}</span>}
        </button>
      </div>
      <StatusBadge status={status} />
      <span className={styles.track}>
        <span data-tone={runMarks[status].tone} style={bar} />
      </span>
      <span className={styles.time}>{formatDuration(Math.max(span.to - span.from, 0))}</span>
    </div>
  );
}
