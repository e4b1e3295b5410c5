import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/core/actions/registry";
import { usePreferences } from "@/core/preferences";
import { IconButton } from "@/ui/Button";
import { ActionButton } from "../commands/ActionButton";
import { Chat, type ChatProps } from "./Chat";
import styles from "./Panel.module.css";
import { openChat } from "./unsent";

const closeChat = () => usePreferences.setState({ chatOpen: false });

/** An editor's own chat, which goes after its `main`. It is on show while the user keeps it open. */
export function ItemChat({ actions, ...props }: ChatProps & { actions?: ReactNode }) {
  const isOpen = usePreferences(({ chatOpen }) => chatOpen);
  useAction("view.chat", () => (isOpen ? closeChat() : openChat(props.subject.id)));
  if (!isOpen) return null;
  return (
    <aside className={styles.panel} aria-label="Copilot">
      <div className={styles.header}>
        <h2 className="spacer">Copilot</h2>
        {actions}
        <IconButton icon={X} label="Close the copilot" onPress={closeChat} />
      </div>
      <Chat {...props} />
    </aside>
  );
}

/** Shows or hides an editor's chat, from its bar. */
export function ChatButton() {
  return <ActionButton id="view.chat" label="Copilot" pressed={usePreferences(({ chatOpen }) => chatOpen)} />;
}
