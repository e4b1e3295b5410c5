import { useQuery } from "@tanstack/react-query";
import { MessageSquare, MessagesSquare, SquarePen } from "lucide-react";
import { useEffect, useState } from "react";
import { formatAgo, formatMoment } from "@/core/format";
import { useMembership } from "@/core/session";
import { useRefetchOn } from "@/core/useRefetchOn";
import { useSettled } from "@/core/useSettled";
import { Button } from "@/ui/Button";
import { TextField } from "@/ui/Field";
import { Page } from "@/ui/Page";
import { ListTable } from "../admin/ListTable";
import { usePaged } from "../admin/paged";
import { forkOf } from "../deploy/fork";
import lists from "../items/Lists.module.css";
import { Name } from "../items/Name";
import { ChatActions } from "./ChatMenu";
import { ChatStatus } from "./ChatStatus";
import styles from "./Chats.module.css";
import { chatHref, listChats, recentChatsQuery, titleOf } from "./queries";

const chatEvents = ["chat", "chat_deleted"] as const;

/** The user's chats in the workspace and its forks. Someone who has none starts one. */
export function ChatList() {
  const workspace = useMembership();
  const [typed, setTyped] = useState("");
  const search = useSettled(typed, 150);
  const listing = usePaged(
    ["chats", search],
    (cursor) => listChats({ search, cursor }),
    ({ chats }) => chats,
    { keepsRows: true },
  );
  useRefetchOn(chatEvents, listing.retry);
  const hasNone = useQuery(recentChatsQuery).data?.length === 0;
  useEffect(() => {
    if (hasNone) location.replace(chatHref());
  }, [hasNone]);
  const create = (
    <Button variant="primary" icon={SquarePen} onPress={() => location.assign(chatHref())}>
      New chat
    </Button>
  );
  return (
    <Page title="Chats" actions={create}>
      <div className={`${lists.body} ${styles.list}`}>
        <search className={lists.filters}>
          <TextField
            label="Search"
            type="search"
            placeholder="Titles"
            maxLength={200}
            value={typed}
            onChange={setTyped}
          />
        </search>
        <ListTable
          label="Chats"
          listing={listing}
          keyOf={({ id }) => id}
          columns={{
            title: (chat) => <Name icon={MessageSquare} name={titleOf(chat)} href={chatHref(chat)} />,
            state: (chat) => <ChatStatus chat={chat} />,
            "works in": (chat) => forkOf(chat.workspace)?.name.concat(" (fork)") ?? workspace.name,
            used: ({ updated }) => (
              <time className="muted" dateTime={updated} title={formatMoment(updated)}>
                {formatAgo(updated)}
              </time>
            ),
          }}
          actions={(chat) => <ChatActions chat={chat} />}
          empty={{ icon: MessagesSquare, title: search ? "No chat has that in its title" : "No chats yet" }}
        />
      </div>
    </Page>
  );
}
