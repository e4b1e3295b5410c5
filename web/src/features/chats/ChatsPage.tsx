import { useEffect } from "react";
import { href, useRoute } from "@/core/route";
import { useMay } from "@/core/session";
import { ChatList } from "./ChatList";
import { FullChat } from "./FullChat";
import { openPanel } from "./panel";

/** Its address is `chats` for the list, `chats/new`, or `chats/ID`. Someone who may not edit is given the side panel. */
export default function ChatsPage() {
  const [named] = useRoute("chats") ?? [];
  const chat = named === "new" ? "" : named;
  const hasFullPage = useMay("edit");
  useEffect(() => {
    if (hasFullPage) return;
    openPanel(chat);
    location.replace(href("items"));
  }, [hasFullPage, chat]);
  if (!hasFullPage) return null;
  return named ? <FullChat key={chat} chat={chat ?? ""} /> : <ChatList />;
}
