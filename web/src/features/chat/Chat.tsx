import { useIsMutating, useQuery } from "@tanstack/react-query";
import { ArrowDown } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useRef, useState } from "react";
import { IconButton } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import { useChatDrop } from "./attachments";
import styles from "./Chat.module.css";
import { Composer } from "./Composer";
import { useAttachFolders } from "./folders";
import { turnsQuery } from "./queries";
import { type Composing, type Subject, SubjectContext, useSubject } from "./subject";
import { sendKey } from "./useSend";

const Transcript = lazy(() => import("./Transcript"));

export interface ChatProps extends Composing {
  subject: Subject;
  /** What an empty chat shows. */
  welcome: ReactNode;
  /** Goes between the turns and the composer. */
  tray?: ReactNode;
}

/** The turns of any chat, and the box for its next message. */
export function Chat({ subject, ...props }: ChatProps) {
  return (
    <SubjectContext value={subject}>
      <Column {...props} />
    </SubjectContext>
  );
}

/** How far from its end a chat is scrolled before it offers the way back. */
const farUp = 160;

function Column({ welcome, tray, ...composing }: Omit<ChatProps, "subject">) {
  const { id, begin } = useSubject();
  const { data: turns, error } = useQuery({ ...turnsQuery(id), enabled: !begin });
  const sending = useIsMutating({ mutationKey: sendKey }) > 0;
  const drops = useChatDrop(id, useAttachFolders().mutate);
  const last = turns?.at(-1);

  // The column is reversed, so its origin is the end, where it stays as a reply grows.
  const scroller = useRef<HTMLDivElement>(null);
  const [isUp, setUp] = useState(false);
  const lastAsked = turns?.findLast(({ job }) => !job)?.id;
  useEffect(() => {
    if (lastAsked) scroller.current?.scrollTo({ top: 0 });
  }, [lastAsked]);

  return (
    <div className={styles.chat} {...drops}>
      <div
        ref={scroller}
        className={styles.scroller}
        onScroll={({ currentTarget }) => setUp(currentTarget.scrollTop < -farUp)}
      >
        <div className={styles.transcript}>
          {error && !turns && <Notice tone="danger">{error.message}</Notice>}
          {(begin || turns?.length === 0) && !sending && <div className={styles.welcome}>{welcome}</div>}
          <div className={styles.log} role="log" aria-label="Chat">
            <Suspense>{turns && last && <Transcript turns={turns} />}</Suspense>
          </div>
        </div>
      </div>
      <div className={styles.foot}>
        {isUp && last && (
          <div className={styles.toEnd}>
            <IconButton
              variant="secondary"
              icon={ArrowDown}
              label="Go to the latest"
              onPress={() => scroller.current?.scrollTo({ top: 0 })}
            />
          </div>
        )}
        {tray}
        <Composer {...composing} last={last} />
      </div>
    </div>
  );
}
