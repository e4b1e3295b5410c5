import { useQuery } from "@tanstack/react-query";
import { CircleAlert, GitFork } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useRef } from "react";
import { api, tab, workspaceHref } from "@/api/client";
import { unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import type { ArtifactVersion } from "@/api/schema";
import { useMay } from "@/core/session";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Status";
import { moveAttached } from "../chat/attachments";
import { Chat } from "../chat/Chat";
import { ModeSwitch } from "../chat/ModeSwitch";
import { turnsQuery, useOwnTurns } from "../chat/queries";
import type { Subject } from "../chat/subject";
import { focusChat, moveUnsent } from "../chat/unsent";
import { Mentions } from "../mentions/mentions";
import { Greeting } from "./Greeting";
import { BuildPlan, modes } from "./modes";
import { Place, placeName } from "./Place";
import { unsentKey, usePanel } from "./panel";
import { chatQuery, recordChat } from "./queries";
import { Tray } from "./Tray";

interface Props {
  /** Empty for a chat that is yet to be made. */
  chat: string;
  /** Puts another chat in this one's place. */
  onShow(chat: string): void;
  /** Follows the model to a page. */
  onPage(link: string): void;
  onDocument(version: ArtifactVersion): void;
  showsEdits?: boolean;
}

/** A workspace chat, in the side panel or on its page. */
export function Conversation({ chat, onShow, onPage, onDocument, showsEdits }: Props) {
  const { data: record, error } = useQuery(chatQuery(chat));
  const builds = useMay("edit");
  const mode = usePanel((panel) => (builds ? panel.mode : "agent"));
  const subject = useMemo((): Subject => {
    const begin = chat ? undefined : () => createChat(onShow);
    return { id: unsentKey(chat), begin, onDocument, Cards: BuildPlan };
  }, [chat, onShow, onDocument]);
  const startAnew = <Button onPress={() => onShow("")}>Start a new chat</Button>;
  if (error && !record) {
    return (
      <Empty icon={CircleAlert} title="This chat did not open" actions={startAnew}>
        {error.message}
      </Empty>
    );
  }
  if (record && record.workspace !== tab.workspace) {
    const there = (
      <Button
        variant="primary"
        onPress={() => location.assign(workspaceHref(record.workspace, location.hash))}
      >
        Go there
      </Button>
    );
    return (
      <Empty
        icon={GitFork}
        title={`This chat works in ${placeName(record.workspace)}`}
        actions={
          <>
            {there}
            {startAnew}
          </>
        }
      />
    );
  }
  if (chat && !record) return <div className="spacer" />;
  return (
    <>
      <Chat
        subject={subject}
        welcome={<Greeting chat={subject.id} />}
        placeholder={builds ? modes[mode].prompt : "Ask a question…"}
        ask={() => ({ mode, page: location.hash })}
        Mentions={Mentions}
        modes={
          <>
            {builds && (
              <ModeSwitch modes={modes} mode={mode} onPick={(mode) => usePanel.setState({ mode })} />
            )}
            <Place isNew={!chat} />
          </>
        }
        tray={<Tray chat={chat} showsEdits={showsEdits} />}
      />
      {chat && <PageFollower chat={chat} onPage={onPage} />}
    </>
  );
}

/** Makes the chat that a first message or folder needs, and carries over what is in the composer. */
async function createChat(onShow: (chat: string) => void): Promise<string> {
  const made = await unwrap(api.POST("/api/chats", { body: {} }));
  recordChat(made);
  queryClient.setQueryData(turnsQuery(made.id).queryKey, []);
  moveUnsent(unsentKey(""), made.id);
  moveAttached(unsentKey(""), made.id);
  onShow(made.id);
  focusChat(made.id);
  return made.id;
}

/** Goes where the model points: only in the tab that asked, and only as it happens. */
function PageFollower({ chat, onPage }: Pick<Props, "chat" | "onPage">) {
  const last = useQuery(turnsQuery(chat)).data?.at(-1);
  const firstOwn = useOwnTurns((own) => last && own[last.id]);
  const place = last?.calls?.findLastIndex(({ page }) => page) ?? -1;
  const latest = place < 0 ? "" : `${last?.id} ${place}`;
  const followed = useRef(latest);
  const follow = useEffectEvent(() => onPage(last?.calls?.[place]?.page?.link ?? ""));
  useEffect(() => {
    if (firstOwn === undefined || place < firstOwn || latest === followed.current) return;
    followed.current = latest;
    follow();
  }, [latest, place, firstOwn]);
  return null;
}
