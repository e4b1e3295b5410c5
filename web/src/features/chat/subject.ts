import { type ComponentType, createContext, type ReactNode, use } from "react";
import type { ArtifactVersion, Ask, Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import type { Chip } from "./unsent";

export interface TurnProps {
  turn: Turn;
  isLast: boolean;
}

export interface MentionsProps {
  onPick(chip: Chip): void;
  onClose(): void;
}

/** What a chat is about, as its turns need to know it. Memoise it: every turn is drawn again when it changes. */
export interface Subject {
  /** The id of an item, or of a workspace chat. */
  id: string;
  /** Is set while a chat is yet to be made, and its id only a name for what is unsent. It makes the chat, and returns its id. */
  begin?(): Promise<string>;
  /** The open item. It is saved before each request, since the copilot reads what is saved. */
  draft?: Draft;
  /** The modes whose replies are code, which streams into a window of its own. */
  codeModes?: string[];
  /** Heads a request with what it was about. */
  About?: ComponentType<{ turn: Turn }>;
  /** A mode's own cards, which follow the answer. */
  Cards?: ComponentType<TurnProps>;
  /** The answers to a pending change. */
  Decision?: ComponentType<{ draft: Draft; turn: Turn }>;
  /** Follows an answer's link to a step. */
  onStep?(id: string): void;
  /** Shows a document that the model wrote. */
  onDocument?(version: ArtifactVersion): void;
}

/** What a subject adds to the box in which a message is written. */
export interface Composing {
  placeholder: string;
  /** What goes with a message, such as its mode. */
  ask?(request: string): Ask;
  /** Goes above the text. */
  pins?: ReactNode;
  /** Goes in the footer, before the model. */
  modes?: ReactNode;
  /** Opens on `@`, and is open for as long as it is rendered. */
  Mentions?: ComponentType<MentionsProps>;
}

export const SubjectContext = createContext<Subject>({ id: "" });

export const useSubject = () => use(SubjectContext);
