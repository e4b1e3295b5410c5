import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { api } from "@/api/client";
import { isTemporary, unwrap } from "@/api/errors";
import { Notice } from "@/ui/Status";
import styles from "./Runs.module.css";

/** The page keeps this much of a log's end. */
const longest = 300_000;
const retryDelay = 2000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are a terminal's colours
const colours = /\x1b\[[\d;]*m/g;

interface Log {
  text: string;
  cut?: boolean;
  ended?: boolean;
  error?: Error;
}

function useLog(run: string, step: string | undefined): Log {
  const [log, setLog] = useState<Log>({ text: "" });
  useEffect(() => {
    const following = new AbortController();
    const { signal } = following;
    async function follow() {
      let [offset, known]: [number, Log] = [0, { text: "" }];
      while (!known.ended && !signal.aborted) {
        setLog(known);
        try {
          const params = { path: { run }, query: { step, offset, tail: longest, wait: true } };
          const part = await unwrap(api.GET("/api/runs/{run}/log", { params, signal }));
          const text = part.cut ? part.text : known.text + part.text;
          offset = part.offset;
          const cut = known.cut || part.cut || text.length > longest;
          known = { text: text.slice(-longest), cut, ended: part.ended };
        } catch (error) {
          known = { ...known, error: error as Error, ended: !isTemporary(error) };
          if (!known.ended) await new Promise((resolve) => setTimeout(resolve, retryDelay));
        }
      }
      if (!signal.aborted) setLog(known);
    }
    follow();
    return () => following.abort();
  }, [run, step]);
  return log;
}

/** What a script prints, as it prints it. `step` is the key of a workflow's step. It stays at the end until the user scrolls up. */
export function LogView({ run, step }: { run: string; step?: string }) {
  const { text, cut, ended, error } = useLog(run, step);
  const scroller = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (text && atEnd.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [text]);
  return (
    <div
      ref={scroller}
      className={styles.log}
      role="log"
      aria-label="Log"
      aria-live="off"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        atEnd.current = scrollHeight - scrollTop - clientHeight < 24;
      }}
    >
      {cut && <p className="muted">Earlier lines are left out.</p>}
      {text ? (
        <pre>{text.replace(colours, "")}</pre>
      ) : (
        !error && <p className="muted">{ended ? "Nothing was printed." : "Nothing yet…"}</p>
      )}
      {error && <Notice tone="danger">{error.message}</Notice>}
    </div>
  );
}
