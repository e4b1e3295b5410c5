import { Maximize2, SquarePen, X } from "lucide-react";
import { useCallback, useState } from "react";
import { tab } from "@/api/client";
import type { ArtifactVersion } from "@/api/schema";
import { shortcutLabel } from "@/core/actions/keys";
import { useMay } from "@/core/session";
import { IconButton } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import chatStyles from "../chat/Panel.module.css";
import { ChatMenu } from "./ChatMenu";
import { ChatSwitcher } from "./ChatSwitcher";
import styles from "./Chats.module.css";
import { Conversation } from "./Conversation";
import { DocumentView } from "./DocumentView";
import { closePanel, openPanel, uncoverPage, usePanel } from "./panel";
import { chatHref } from "./queries";

function go(link: string) {
  location.assign(link);
  uncoverPage();
}

export default function ChatPanel() {
  const chat = usePanel((panel) => panel.chat);
  const hasFullPage = useMay("edit");
  const [reading, read] = useState<ArtifactVersion>();
  const show = useCallback((id: string) => openPanel(id), []);
  const expand = () => go(chatHref(chat ? { id: chat, workspace: tab.workspace } : undefined));
  return (
    <aside
      className={`${chatStyles.panel} ${styles.panel}`}
      aria-label="Workspace chat"
      onClickCapture={({ target }) => (target as Element).closest("a[href^='#/']") && setTimeout(uncoverPage)}
    >
      <div className={styles.header}>
        <ChatSwitcher chat={chat} onShow={show} />
        <IconButton icon={SquarePen} label="New chat" onPress={() => show("")} />
        <ChatMenu id={chat} onDeleted={() => show("")} />
        {hasFullPage && <IconButton icon={Maximize2} label="Open as a full page" onPress={expand} />}
        <IconButton
          icon={X}
          label="Close the chat"
          shortcut={shortcutLabel("app.chat")}
          onPress={closePanel}
        />
      </div>
      <Conversation key={chat} chat={chat} onShow={show} onPage={go} onDocument={read} showsEdits />
      {reading && (
        <Dialog title={reading.title} size="large" onClose={() => read(undefined)}>
          <div className={styles.reading}>
            <DocumentView chat={chat} id={reading.id} first={reading.version} />
          </div>
        </Dialog>
      )}
    </aside>
  );
}
