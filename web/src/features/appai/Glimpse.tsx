import { useMutation, useQuery } from "@tanstack/react-query";
import { ImagePlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FileTrigger } from "react-aria-components";
import type { Glimpsed, Glimpse as Wanted } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Loading } from "@/ui/Status";
import { useOpenPreview } from "../apps/usePreview";
import { checkPicture } from "../chat/admit";
import { CallPart } from "../chat/CallPart";
import chat from "../chat/Chat.module.css";
import calls from "../chat/ToolCalls.module.css";
import { itemHref } from "../items/kinds";
import styles from "./AppAi.module.css";
import { consoleOf, runsOf, screenshotOf } from "./glimpses";

interface Props {
  wanted: Wanted;
  isPending: boolean;
  /** With nothing, the model is told that there was nothing to show. */
  onShare(glimpsed?: Glimpsed): void;
  onDecline(): void;
}

/** Shows the user what the model would get of an app's preview. Nothing leaves the browser until they share it. */
export default function Glimpse(props: Props) {
  return props.wanted.of === "screenshot" ? <Screenshot {...props} /> : <Lines {...props} />;
}

function Lines(props: Props) {
  const { app, of } = props.wanted;
  const preview = useOpenPreview(app);
  const read = () => preview && (of === "console" ? consoleOf(preview) : runsOf(preview));
  const [kept, keep] = useState<string[]>();
  const lines = kept ?? read();
  const title = of === "console" ? "Console" : "Back-end runs";
  const again = preview && <Button onPress={() => keep(read())}>Read again</Button>;
  return (
    <div className={calls.details}>
      {lines ? (
        <>
          <p role="alert">This may hold your data. Show it to the model?</p>
          <CallPart title={title} text={lines.join("\n") || "Nothing yet"} />
        </>
      ) : (
        <Closed app={app} />
      )}
      <Answers {...props} glimpsed={lines && { lines }}>
        {again}
      </Answers>
    </div>
  );
}

function Screenshot(props: Props) {
  const { app } = props.wanted;
  const preview = useOpenPreview(app);
  const taken = useQuery({
    queryKey: ["screenshot", app],
    queryFn: () => (preview ? screenshotOf(preview) : ""),
    enabled: preview !== undefined,
    retry: false,
    staleTime: "static",
    gcTime: 0,
  });
  const own = useMutation({ mutationFn: checkPicture, meta: { inline: true } });
  const picture = own.data ?? taken.data;
  const take = (files?: FileList | null) => files?.[0] && own.mutate(files[0]);
  if (taken.isFetching && !picture) return <Loading>Taking a screenshot…</Loading>;
  const choose = (
    <FileTrigger acceptedFileTypes={["image/*"]} onSelect={take}>
      <Button icon={ImagePlus}>{picture ? "Use another" : "Choose a picture"}</Button>
    </FileTrigger>
  );
  return (
    <div className={calls.details}>
      {picture ? (
        <>
          <p role="alert">This picture may show your data. Show it to the model?</p>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
          <section className={styles.screenshot} aria-label="Screenshot" tabIndex={0}>
            <img src={picture} alt="The app, as the model would see it" />
          </section>
        </>
      ) : (
        <>
          {preview ? <p role="alert">This browser could not take it.</p> : <Closed app={app} />}
          <input
            className={styles.paste}
            aria-label="Paste a screenshot"
            placeholder="Paste a screenshot here"
            value=""
            onChange={() => {}}
            onPaste={(event) => {
              event.stopPropagation();
              take(event.clipboardData.files);
            }}
          />
        </>
      )}
      {own.error && <p role="alert">That file {own.error.message}.</p>}
      <Answers {...props} glimpsed={picture ? { image: { data: picture.split(",")[1] ?? "" } } : undefined}>
        {choose}
      </Answers>
    </div>
  );
}

function Closed({ app }: { app: string }) {
  return (
    <p role="alert">
      Its preview is not open in this tab.{" "}
      <a className="link" href={itemHref({ kind: "app", id: app })}>
        Open the app
      </a>
    </p>
  );
}

function Answers({
  glimpsed,
  isPending,
  onShare,
  onDecline,
  children,
}: Props & { glimpsed?: Glimpsed; children: ReactNode }) {
  return (
    <div className={chat.actions}>
      {glimpsed && (
        <Button variant="primary" isPending={isPending} onPress={() => onShare(glimpsed)}>
          Share once
        </Button>
      )}
      {children}
      <Button variant="quiet" isPending={isPending} onPress={glimpsed ? onDecline : () => onShare()}>
        {glimpsed ? "Keep private" : "Go on without"}
      </Button>
    </div>
  );
}
