import { useQuery } from "@tanstack/react-query";
import { GitFork, MessageSquare, SquarePen } from "lucide-react";
import { useRoute } from "@/core/route";
import { NavList } from "@/ui/NavList";
import { Spinner } from "@/ui/Status";
import { forkOf } from "../deploy/fork";
import { chatMarks } from "./ChatStatus";
import styles from "./Chats.module.css";
import { chatHref, recentChatsQuery, titleOf } from "./queries";

const mostShown = 8;

/** The chats that were used last, and all that are at work, for the sidebar. */
export default function RecentChats() {
  const [current] = useRoute("chats") ?? [];
  const { data: recent = [] } = useQuery(recentChatsQuery);
  // The list keeps its order while the chats in it work.
  const shown = recent
    .filter(({ status }, place) => place < mostShown || status !== "idle")
    .toSorted((a, b) => Date.parse(b.started) - Date.parse(a.started));
  return (
    <div className={styles.recent}>
      <NavList label="Recent chats">
        <a href={chatHref()} aria-current={current === "new" ? "page" : undefined}>
          <SquarePen /> New chat
        </a>
        {shown.map((chat) => {
          const mark = chatMarks[chat.status];
          const fork = forkOf(chat.workspace);
          const Icon = mark?.icon ?? (fork ? GitFork : MessageSquare);
          const label = [titleOf(chat), fork && `in ${fork.name}`, mark?.word].filter(Boolean).join(", ");
          return (
            <a
              key={chat.id}
              href={chatHref(chat)}
              title={label}
              aria-label={label}
              aria-current={chat.id === current ? "page" : undefined}
            >
              {chat.status === "running" ? (
                <Spinner />
              ) : (
                <Icon className={styles.mark} data-tone={mark?.tone} />
              )}
              <span className="truncate">{titleOf(chat)}</span>
            </a>
          );
        })}
      </NavList>
    </div>
  );
}
