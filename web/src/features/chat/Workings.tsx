import type { Turn } from "@/api/schema";
import { Disclosure } from "@/ui/Disclosure";
import { Notice } from "@/ui/Status";
import styles from "./Chat.module.css";
import { Searches } from "./Searches";

/** What the model did on the way to its reply. */
export function Workings({ turn, isLast }: { turn: Turn; isLast?: boolean }) {
  const { notices, reasoning, searches, searching } = turn;
  return (
    <>
      {[...new Set(notices)].map((notice) => (
        <Notice key={notice} tone="warning">
          {notice}
        </Notice>
      ))}
      {reasoning?.trim() && (
        <Disclosure title="Thinking">
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
          <section className={styles.thoughts} aria-label="The model’s thinking" tabIndex={0}>
            {reasoning.trim()}
          </section>
        </Disclosure>
      )}
      {(searches || searching) && <Searches turn={turn} isOpen={isLast} />}
    </>
  );
}
