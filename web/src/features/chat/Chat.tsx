import { useQuery } from "@tanstack/react-query";
import { lazy, type ReactNode, Suspense, useEffect, useRef } from "react";
import { Notice } from "@/ui/Status";
import { useChatDrop } from "./attachments";
import styles from "./Chat.module.css";
import { Composer } from "./Composer";
import { turnsQuery } from "./queries";
import { type Composing, type Subject, SubjectContext } from "./subject";
import { isActive } from "./transcript";

const Transcript = lazy(() => import("./Transcript"));

export interface ChatProps extends Composing {
  subject: Subject;
  /** What an empty chat shows. */
  welcome: ReactNode;
  /** Goes between the turns and the composer. */
  tray?: ReactNode;
}

/** The turns of any chat, and the box for its next message. */
export function Chat({ subject, welcome, tray, ...composing }: ChatProps) {
  const { data: turns, error } = useQuery(turnsQuery(subject.id));
  const scroller = useRef<HTMLDivElement>(null);
  const drops = useChatDrop(subject.id);
  const last = turns?.at(-1);

  // The column is reversed, so its origin is the end, where it stays as a reply grows.
  const lastId = last?.id;
  useEffect(() => {
    if (lastId) scroller.current?.scrollTo({ top: 0 });
  }, [lastId]);

  return (
    <SubjectContext value={subject}>
      <div className={styles.chat} {...drops}>
        <div ref={scroller} className={styles.scroller}>
          <div className={styles.transcript}>
            {error && !turns && <Notice tone="danger">{error.message}</Notice>}
            {turns?.length === 0 && <div className={styles.welcome}>{welcome}</div>}
            <div className={styles.log} role="log" aria-label="Chat">
              <Suspense>{turns && last && <Transcript turns={turns} />}</Suspense>
            </div>
          </div>
        </div>
        {tray}
        <Composer {...composing} running={isActive(last) ? last : undefined} />
      </div>
    </SubjectContext>
  );
}
