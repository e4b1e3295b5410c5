import { useMutation } from "@tanstack/react-query";
import type { Ask } from "@/api/schema";
import { type Attachment, detach, dismissRemarks, useAttached, useRemarks } from "./attachments";
import { encode } from "./encode";
import { startTurn } from "./queries";
import { useSubject } from "./subject";
import { changeUnsent, useUnsent } from "./unsent";
import { uploadPicture } from "./uploadPicture";

export const sendKey = ["send"];

/** Sends what is in the composer. It stays there until it has arrived, and whatever is added meanwhile stays after that. */
export function useSend() {
  const { id, draft, begin } = useSubject();
  const { text, chips } = useUnsent(id);
  const attached = useAttached(id);
  const remarks = useRemarks(id);
  const each = <T>(wanted: Attachment["kind"], prepare: (file: Blob, name: string) => Promise<T>) =>
    Promise.all(attached.filter(({ kind }) => kind === wanted).map(({ file }) => prepare(file, file.name)));
  return useMutation({
    mutationKey: sendKey,
    async mutationFn(ask: Ask) {
      const [images, files] = await Promise.all([each("picture", uploadPicture), each("text", encode)]);
      const chat = begin ? await begin() : id;
      const context = chips.map(({ mention }) => mention);
      await startTurn(draft ?? { id: chat }, { request: text, images, files, context, ...ask });
      changeUnsent(chat, (now) => ({
        text: now.text.replace(text, ""),
        chips: now.chips.filter((chip) => !chips.includes(chip)),
      }));
      detach(chat, attached);
      dismissRemarks(chat, remarks);
    },
  });
}
