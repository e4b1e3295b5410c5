import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { Mention } from "@/api/schema";
import { usePreferences } from "@/core/preferences";

/** A piece of context that goes with the next message. It takes the place of one with its label. */
export interface Chip {
  label: string;
  mention: Mention;
}

interface Unsent {
  text: string;
  chips: Chip[];
}

const nothing: Unsent = { text: "", chips: [] };

const useAllUnsent = create<Record<string, Unsent>>()(
  persist(() => ({}), { name: "headrace.messages", storage: createJSONStorage(() => sessionStorage) }),
);

/** What has been written in a chat and not sent. It outlasts a reload. */
export const useUnsent = (chat: string) => useAllUnsent((all) => all[chat] ?? nothing);

export function changeUnsent(chat: string, change: (unsent: Unsent) => Partial<Unsent>) {
  useAllUnsent.setState(({ [chat]: unsent = nothing }) => ({ [chat]: { ...unsent, ...change(unsent) } }));
}

/** Hands what was written for one chat to another. */
export function moveUnsent(from: string, to: string) {
  useAllUnsent.setState(({ [from]: unsent = nothing }) => ({ [from]: nothing, [to]: unsent }));
}

export function addChips(chat: string, added: Chip[]) {
  const isReplaced = (chip: Chip) => added.some(({ label }) => label === chip.label);
  changeUnsent(chat, ({ chips }) => ({ chips: [...chips.filter((chip) => !isReplaced(chip)), ...added] }));
}

/** The chat whose composer is to take the focus, as soon as it is on show. */
export const useWantedFocus = create<{ chat?: string }>(() => ({}));

export const focusChat = (chat: string) => useWantedFocus.setState({ chat });

/** Adds to what the user has typed. */
export function addText(chat: string, text: string, separator = "\n") {
  changeUnsent(chat, (unsent) => ({ text: [unsent.text, text].filter(Boolean).join(separator) }));
}

/** Opens an item's chat, with the focus in a message that the user has yet to send. What they had typed stays. */
export function openChat(chat: string, { text = "", chips = [] }: Partial<Unsent> = {}) {
  addText(chat, text);
  addChips(chat, chips);
  usePreferences.setState({ chatOpen: true });
  focusChat(chat);
}
