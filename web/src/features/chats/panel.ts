import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { tab } from "@/api/client";
import { usePreferences } from "@/core/preferences";
import { href } from "@/core/route";
import { focusChat } from "../chat/unsent";

export type Mode = "agent" | "plan";

/** This tab's chat, in the side panel or on its page. With no id, it is a new one. */
export const usePanel = create<{ isOpen: boolean; chat: string; mode: Mode }>()(
  persist(() => ({ isOpen: false as boolean, chat: "", mode: "agent" as Mode }), {
    name: "headrace.panel",
    storage: createJSONStorage(() => sessionStorage),
  }),
);

/** What a chat's unsent message is kept under. That of a new chat follows its user into a fork. */
export const unsentKey = (chat: string) => chat || `new chat of ${tab.user}`;

/** The panel and an editor's own chat share one place. */
export function openPanel(chat = usePanel.getState().chat) {
  usePreferences.setState({ chatOpen: false });
  usePanel.setState({ isOpen: true, chat });
  focusChat(unsentKey(chat));
}

export const closePanel = () => usePanel.setState({ isOpen: false });

usePreferences.subscribe(({ chatOpen }, before) => chatOpen && !before.chatOpen && closePanel());

/** On a phone the panel would hide the page that a link in it leads to. */
export function uncoverPage() {
  if (matchMedia("(width < 560px)").matches) closePanel();
}

let behind = "";
addEventListener("hashchange", ({ oldURL }) => {
  const { hash } = new URL(oldURL);
  if (!hash.startsWith(href("chats", ""))) behind = hash;
});

/** Leaves the full page for a link, or for the page that the user came from, and takes its chat along. */
export function moveToPanel(link = behind || href("items")) {
  openPanel();
  location.assign(link);
}
