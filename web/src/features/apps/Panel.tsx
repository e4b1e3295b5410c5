import { CircleCheck, Server, SquareTerminal } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import type { FileDiagnostic } from "@/api/schema";
import { formatDuration } from "@/core/format";
import { Disclosure } from "@/ui/Disclosure";
import { Segmented } from "@/ui/Segmented";
import { Empty, Notice, toneIcons } from "@/ui/Status";
import { RunLink } from "../runs/links";
import { StatusBadge } from "../runs/Output";
import runs from "../runs/Runs.module.css";
import { glimpse, toJson } from "../values/json";
import { ValueView } from "../values/ValueView";
import styles from "./Apps.module.css";
import { type Place, placeOf, spell } from "./places";
import type { Call, Preview } from "./preview";

type PanelTab = "console" | "problems" | "runs";

interface Props {
  preview: Preview;
  diagnostics: FileDiagnostic[];
  onReveal(place: Place): void;
}

const counted = (title: string, count: number) => (count ? `${title} (${count})` : title);

/** What the preview has printed and run, and what is wrong with the files. */
export function Panel({ preview, diagnostics, onReveal }: Props) {
  const [tab, setTab] = useState<PanelTab>("console");
  const lineCount = useStore(preview.stage.store, ({ lines }) => lines.length);
  const calls = useStore(preview.store, (state) => state.calls);
  const options = {
    console: counted("Console", lineCount),
    problems: counted("Problems", diagnostics.length),
    runs: counted("Runs", calls.length),
  };
  return (
    <div className={runs.pane}>
      <div className={runs.bar}>
        <Segmented label="Panel" options={options} value={tab} onChange={setTab} />
      </div>
      {tab === "console" && <Console {...{ preview, onReveal }} />}
      {tab === "problems" && <Problems {...{ diagnostics, onReveal }} />}
      {tab === "runs" && <Calls calls={calls} />}
    </div>
  );
}

interface RowProps {
  tone: keyof typeof toneIcons;
  place?: Place;
  onReveal(place: Place): void;
  children: ReactNode;
}

function Row({ tone, place, onReveal, children }: RowProps) {
  const Icon = toneIcons[tone];
  return (
    <li className={styles.line} data-tone={tone}>
      {tone !== "neutral" && <Icon role="img" aria-label={tone === "danger" ? "error" : tone} />}
      {children}
      {place && (
        <button type="button" className="link" onClick={() => onReveal(place)}>
          {spell(place)}
        </button>
      )}
    </li>
  );
}

const tones = { log: "neutral", warn: "warning", error: "danger" } as const;

function Console({ preview, onReveal }: Omit<Props, "diagnostics">) {
  const { lines, bundle } = useStore(preview.stage.store);
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    if (lines.length > 0) list.current?.scrollTo({ top: list.current.scrollHeight });
  }, [lines]);
  return lines.length === 0 ? (
    <Empty icon={SquareTerminal} title="Nothing has been printed" />
  ) : (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <ul ref={list} className={styles.list} aria-label="Console" tabIndex={0}>
      {lines.map(({ id, level, text, stack }) => (
        <Row key={id} tone={tones[level]} place={placeOf(stack, bundle)} onReveal={onReveal}>
          <pre className="spacer">{text}</pre>
        </Row>
      ))}
    </ul>
  );
}

function Problems({ diagnostics, onReveal }: Omit<Props, "preview">) {
  return diagnostics.length === 0 ? (
    <Empty icon={CircleCheck} tone="success" title="No problems" />
  ) : (
    <ul className={styles.list} aria-label="Problems">
      {diagnostics.map((found) => (
        <Row
          key={`${found.file} ${found.span.start} ${found.message}`}
          tone={found.severity === "error" ? "danger" : "warning"}
          place={found}
          onReveal={onReveal}
        >
          <span className="spacer">
            {found.message} <span className="muted">{found.hint}</span>
          </span>
        </Row>
      ))}
    </ul>
  );
}

function Calls({ calls }: { calls: Call[] }) {
  return calls.length === 0 ? (
    <Empty icon={Server} title="The back end has not been called" />
  ) : (
    <ul className={styles.list} aria-label="Runs">
      {calls.map(({ id, runnable, args, run, outcome, milliseconds }) => {
        const title = (
          <span className={styles.call}>
            <code className="truncate">{`${runnable}(${toJson(args).slice(0, 200)})`}</code>
            <StatusBadge status={outcome?.status ?? "running"} />
            <span className="muted truncate spacer">
              {outcome && (outcome.error?.message ?? glimpse(outcome.result ?? null))}
            </span>
            <span className="muted">{milliseconds !== undefined && formatDuration(milliseconds)}</span>
          </span>
        );
        const link = run && (
          <span>
            Run <RunLink id={run} />
          </span>
        );
        return (
          <li key={id}>
            <Disclosure title={title}>
              {outcome?.error && (
                <Notice tone="danger" actions={link}>
                  {outcome.error.message}
                </Notice>
              )}
              {outcome && !outcome.error && (
                <div className={styles.result}>
                  <ValueView label="Result" value={outcome.result}>
                    {link}
                  </ValueView>
                </div>
              )}
              {!outcome && link}
            </Disclosure>
          </li>
        );
      })}
    </ul>
  );
}
