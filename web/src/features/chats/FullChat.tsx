import { PanelRight, PictureInPicture2 } from "lucide-react";
import { useCallback, useEffect, useState } from "react";
import { VisuallyHidden } from "react-aria-components";
import type { ArtifactVersion } from "@/api/schema";
import { shortcutLabel } from "@/core/actions/keys";
import { href } from "@/core/route";
import { useMediaQuery } from "@/core/useMediaQuery";
import { Button, IconButton } from "@/ui/Button";
import { Split } from "@/ui/Split";
import { focusChat } from "../chat/unsent";
import { Bench, useShown } from "./Bench";
import { ChatMenu } from "./ChatMenu";
import { ChatSwitcher } from "./ChatSwitcher";
import styles from "./Chats.module.css";
import { Conversation } from "./Conversation";
import { moveToPanel, uncoverPage, unsentKey, usePanel } from "./panel";
import { useWork } from "./work";

const show = (chat: string) => location.assign(href("chats", chat || "new"));

function follow(link: string) {
  moveToPanel(link);
  uncoverPage();
}

/** A chat with what it has made beside it. A narrow window shows one of the two. */
export function FullChat({ chat }: { chat: string }) {
  const work = useWork(chat);
  const [shown, choose] = useShown(work);
  const isNarrow = useMediaQuery("(width < 900px)");
  const [wanted, setWanted] = useState<boolean>();
  const hasWork = work.edits.length + work.documents.length > 0;
  const benchOpen = hasWork && (wanted ?? !isNarrow);
  useEffect(() => {
    usePanel.setState({ chat, isOpen: false });
    focusChat(unsentKey(chat));
  }, [chat]);

  const read = useCallback(
    ({ id, version }: ArtifactVersion) => {
      choose({ tab: "documents", id, version });
      setWanted(true);
    },
    [choose],
  );

  const conversation = (
    <div className={styles.column}>
      <div className={styles.header}>
        <ChatSwitcher chat={chat} onShow={show} />
        <ChatMenu id={chat} onDeleted={() => location.replace(href("chats"))} />
        <IconButton
          icon={PictureInPicture2}
          label="Move to the side panel"
          shortcut={shortcutLabel("app.chat")}
          onPress={() => moveToPanel()}
        />
        {hasWork && !benchOpen && (
          <Button icon={PanelRight} onPress={() => setWanted(true)}>
            Preview
          </Button>
        )}
      </div>
      <Conversation chat={chat} onShow={show} onPage={follow} onDocument={read} />
    </div>
  );
  const bench = <Bench {...{ chat, work, shown, choose }} onClose={() => setWanted(false)} />;
  return (
    <main className={styles.full}>
      <VisuallyHidden elementType="h1">Chat</VisuallyHidden>
      <Split
        name="chat and preview"
        orientation="horizontal"
        first={!(benchOpen && isNarrow) && { id: "chat", minSize: 320, content: conversation }}
        second={benchOpen && { id: "preview", size: "54%", minSize: 320, content: bench }}
      />
    </main>
  );
}
