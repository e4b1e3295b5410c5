import { lazy, Suspense } from "react";
import { useAction } from "@/core/actions/registry";
import { href, useRoute } from "@/core/route";
import { addText } from "../chat/unsent";
import { closePanel, moveToPanel, openPanel, unsentKey, usePanel } from "./panel";

const ChatPanel = lazy(() => import("./ChatPanel"));

/** The workspace's chat beside every page but its own. */
export function SidePanel() {
  const isOpen = usePanel((panel) => panel.isOpen);
  const onFullPage = Boolean(useRoute("chats")?.[0]);
  useAction("app.chat", () => (onFullPage ? moveToPanel() : isOpen ? closePanel() : openPanel()));
  useAction("app.ask", ({ text = "" }) => {
    addText(unsentKey(""), text);
    if (onFullPage) location.assign(href("chats", "new"));
    else openPanel("");
  });
  return <Suspense>{isOpen && !onFullPage && <ChatPanel />}</Suspense>;
}
