import { useQuery } from "@tanstack/react-query";
import { EyeOff, ShieldCheck, Sparkles, Undo2 } from "lucide-react";
import { useMay } from "@/core/session";
import { Empty, Notice } from "@/ui/Status";
import { changeUnsent, focusChat } from "../chat/unsent";
import { Welcome } from "../chat/Welcome";
import { onDevice } from "../settings/device";
import { modelQuery } from "../settings/queries";
import styles from "./Chats.module.css";

const questions = ["Which runs failed today?", "What is waiting in the queue?"];
const forBuilders = [
  "Write a script that checks if a site is up",
  "Build a workflow that posts each new item of a feed to a webhook",
  "Which runs failed today?",
];

export function Greeting({ chat }: { chat: string }) {
  const builds = useMay("edit");
  const isOnDevice = useQuery(modelQuery).data?.active?.provider === onDevice;
  function start(text: string) {
    changeUnsent(chat, () => ({ text }));
    focusChat(chat);
  }
  return (
    <div className={styles.greeting}>
      <Welcome
        promises={[
          [EyeOff, "The model sees names, code and the shapes of results, never your data or secrets."],
          [ShieldCheck, "Nothing is changed or run until you allow it."],
          [
            Undo2,
            builds
              ? "What it builds is a draft of yours, until you deploy it."
              : "It can do only what you may do.",
          ],
        ]}
      >
        <Empty
          icon={Sparkles}
          tone="accent"
          title={builds ? "What do you want to build?" : "What do you want to know?"}
        >
          {builds
            ? "The copilot builds and tests pipelines, scripts, workflows, apps and schedules, and answers questions about this workspace."
            : "The copilot finds items, reads runs and the queue, and answers from the manual."}
        </Empty>
        {isOnDevice && (
          <Notice tone="neutral">
            The on-device model is small. It cannot see pictures or search the web, and workflows and apps
            call for a larger one.
          </Notice>
        )}
        <ul className={styles.starters} aria-label="Examples">
          {[...(builds ? forBuilders : questions), "How do schedules handle time zones?"].map((text) => (
            <li key={text}>
              <button type="button" onClick={() => start(text)}>
                {text}
              </button>
            </li>
          ))}
        </ul>
      </Welcome>
    </div>
  );
}
