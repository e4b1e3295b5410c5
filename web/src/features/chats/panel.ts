import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { tab } from "@/api/client";
import { usePreferences } from "@/core/preferences";
import { href } from "@/core/route";
import { focusChat } from "../chat/unsent";

/** This tab's side panel. With no chat's id, it shows a new one. */
export const usePanel = create<{ isOpen: boolean; chat: string }>()(
  persist(() => ({ isOpen: false as boolean, chat: "" }), {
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

let behind = "";
addEventListener("hashchange", ({ oldURL }) => {
  const { hash } = new URL(oldURL);
  if (!hash.startsWith(href("chats", ""))) behind = hash;
});

/** The page that the user left for the chats. */
export const pageBehind = () => behind || href("items");
