import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { lazy, Suspense, useEffect, useRef } from "react";
import { useStore } from "zustand";
import type { OpenPipeline } from "@/core/draft/open";
import { usePreferences } from "@/core/preferences";
import { IconButton } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import { ActionButton } from "../commands/ActionButton";
import { useChatDrop } from "./attachments";
import styles from "./Chat.module.css";
import { Composer } from "./Composer";
import { turnsQuery } from "./queries";
import { isActive } from "./transcript";
import { Welcome } from "./Welcome";

const Transcript = lazy(() => import("./Transcript"));

export function Chat({ open: { draft, checker }, autoFocus }: { open: OpenPipeline; autoFocus: boolean }) {
  const hasSteps = useStore(checker.store, ({ graph }) => Boolean(graph?.nodes.length));
  const { data: turns, error } = useQuery(turnsQuery(draft.id));
  const scroller = useRef<HTMLDivElement>(null);
  const drops = useChatDrop(draft.id);
  const last = turns?.at(-1);

  // The column is reversed, so its origin is the end, where it stays as a reply grows.
  const lastId = last?.id;
  useEffect(() => {
    if (lastId) scroller.current?.scrollTo({ top: 0 });
  }, [lastId]);

  return (
    <aside className={styles.chat} aria-label="Copilot" {...drops}>
      <div className={styles.header}>
        <h2 className="spacer">Copilot</h2>
        <ActionButton id="copilot.document" />
        <IconButton
          icon={X}
          label="Close the copilot"
          onPress={() => usePreferences.setState({ chatOpen: false })}
        />
      </div>
      <div ref={scroller} className={styles.scroller}>
        <div className={styles.transcript}>
          {error && !turns && <Notice tone="danger">{error.message}</Notice>}
          {turns?.length === 0 && <Welcome hasSteps={hasSteps} />}
          <div className={styles.log} role="log" aria-label="Chat">
            <Suspense>{turns && last && <Transcript draft={draft} turns={turns} />}</Suspense>
          </div>
        </div>
      </div>
      <Composer draft={draft} autoFocus={autoFocus} running={isActive(last) ? last : undefined} />
    </aside>
  );
}
