import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { useStore } from "zustand";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import type { CodeDecision, Turn } from "@/api/schema";
import { Button, IconButton } from "@/ui/Button";
import { Loading, Notice } from "@/ui/Status";
import { useTakeBack } from "../chat/control";
import { recordTurn } from "../chat/queries";
import { HunkReview } from "../code/HunkReview";
import type { CodeSubject } from "./editing";
import styles from "./ScriptAi.module.css";

interface Props extends CodeSubject {
  turn: Turn;
  language: string;
  focus?: number;
  /** Goes back to the editor, with the change still waiting. */
  onPutOff(): void;
}

const path = "/api/chats/{chat}/turns/{turn}/hunks";

/** What a pending turn would do to the code at a place. Each decision is stored at once, so a reload loses none. */
export default function CodeReview({ draft, place, turn, language, focus, onPutOff }: Props) {
  const version = useStore(draft.store, ({ item }) => item.version);
  const params = { path: { chat: draft.id, turn: turn.id } };
  const keyAt = (version: number) => ["hunks", turn.id, place, version];
  const discard = useTakeBack(draft);

  const decide = useMutation({
    // Presses in quick succession take their turns.
    scope: { id: `hunks ${turn.id}` },
    async mutationFn(body: CodeDecision) {
      const decided = await unwrap(api.POST(path, { params, body }));
      queryClient.setQueryData(keyAt(decided.item.version), {
        ...data,
        code: body.code,
        proposed: body.proposed,
      });
      draft.receive(decided.item);
      recordTurn(decided.turn);
    },
  });
  const { data, error } = useQuery({
    queryKey: keyAt(version),
    async queryFn() {
      await draft.save();
      return unwrap(api.GET(path, { params: { ...params, query: place } }));
    },
    enabled: !decide.isPending,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const sides = decide.isPending ? decide.variables : data;
  const isSpent = sides !== undefined && sides.code === sides.proposed;
  if (!sides && !error) return <Loading>Loading the change…</Loading>;
  if (isSpent && decide.isPending) return <Loading>Saving…</Loading>;
  if (error || !sides || isSpent) {
    const actions = (
      <>
        <Button onPress={onPutOff}>Back to the code</Button>
        <Button onPress={() => discard.mutate(turn)}>Discard</Button>
      </>
    );
    return (
      <div className={styles.notice}>
        <Notice tone={error ? "danger" : "neutral"} actions={actions}>
          {error?.message ?? "The code already has all of this change."}
        </Notice>
      </div>
    );
  }
  return (
    <>
      <HunkReview
        label="Proposed changes"
        code={sides.code}
        proposed={sides.proposed}
        onDecide={(decided) => decide.mutate({ ...decided, place, before: sides.code })}
        {...{ language, focus }}
      >
        <IconButton icon={Pencil} label="Edit the code, and decide later" onPress={onPutOff} />
      </HunkReview>
      {data?.overlaps && (
        <div className={styles.notice}>
          <Notice tone="warning">
            You have edited some of these lines since you asked. Applying a change there replaces your edit.
          </Notice>
        </div>
      )}
    </>
  );
}
