import { useQuery } from "@tanstack/react-query";
import { ChevronDown, MessagesSquare, SquarePen } from "lucide-react";
import { Button } from "react-aria-components";
import { formatAgo } from "@/core/format";
import { href } from "@/core/route";
import { useMay } from "@/core/session";
import { Menu, MenuItem } from "@/ui/Menu";
import { MenuChoices } from "@/ui/MenuChoices";
import { forkOf } from "../deploy/fork";
import { chatMarks } from "./ChatStatus";
import styles from "./Chats.module.css";
import { closePanel } from "./panel";
import { chatQuery, recentChatsQuery, titleOf } from "./queries";

function showAll() {
  closePanel();
  location.assign(href("chats"));
}

/** A chat's title, which opens the list of recent ones. */
export function ChatSwitcher({ chat, onShow }: { chat: string; onShow(chat: string): void }) {
  const { data: record } = useQuery(chatQuery(chat));
  const { data: recent = [] } = useQuery(recentChatsQuery);
  const hasList = useMay("edit");
  const options = recent.map((other) => ({
    id: other.id,
    label: titleOf(other),
    note: [forkOf(other.workspace)?.name, chatMarks[other.status]?.word ?? formatAgo(other.updated)]
      .filter(Boolean)
      .join(" · "),
  }));
  const othersWait = recent.some(({ id, status }) => id !== chat && status === "waiting");
  const trigger = (
    <Button
      className={styles.switcher}
      aria-label={`${titleOf(record)}: switch chat${othersWait ? "; another waits for you" : ""}`}
    >
      <span className="truncate">{titleOf(record)}</span>
      <ChevronDown />
      {othersWait && <span className={styles.dot} />}
    </Button>
  );
  return (
    <h2 className={styles.title}>
      <Menu trigger={trigger}>
        {options.length > 0 && (
          <MenuChoices title="Recent chats" options={options} chosen={[chat]} onPick={onShow} />
        )}
        <MenuItem icon={SquarePen} onAction={() => onShow("")}>
          New chat
        </MenuItem>
        {hasList && (
          <MenuItem icon={MessagesSquare} onAction={showAll}>
            All chats
          </MenuItem>
        )}
      </Menu>
    </h2>
  );
}
