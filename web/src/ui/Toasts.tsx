import { X } from "lucide-react";
import {
  Text,
  UNSTABLE_Toast as Toast,
  UNSTABLE_ToastContent as ToastContent,
  UNSTABLE_ToastQueue as ToastQueue,
  UNSTABLE_ToastRegion as ToastRegion,
} from "react-aria-components";
import { IconButton } from "./Button";
import { type Tone, toneIcons } from "./Status";
import styles from "./Toasts.module.css";

const queue = new ToastQueue<{ tone: Tone; message: string }>({ maxVisibleToasts: 3 });

/** Reports an outcome that has no place of its own on the page. A message on show is not repeated. */
export function toast(tone: Tone, message: string) {
  if (queue.visibleToasts.some(({ content }) => content.message === message)) return;
  queue.add({ tone, message }, { timeout: tone === "danger" ? 10_000 : 5_000 });
}

export function Toasts() {
  return (
    <ToastRegion queue={queue} className={styles.region}>
      {({ toast: item }) => {
        const Icon = toneIcons[item.content.tone];
        return (
          <Toast toast={item} className={styles.toast} data-tone={item.content.tone}>
            <Icon />
            <ToastContent className="spacer">
              <Text slot="title">{item.content.message}</Text>
            </ToastContent>
            <IconButton slot="close" icon={X} label="Dismiss message" />
          </Toast>
        );
      }}
    </ToastRegion>
  );
}
