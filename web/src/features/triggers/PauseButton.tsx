import { Pause, Play } from "lucide-react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { TriggerStatus } from "@/api/schema";
import { inItem } from "@/core/draft/drafts";
import { Button, IconButton } from "@/ui/Button";
import { useChange } from "../admin/paged";

export function PauseButton({
  status: { id, path, paused },
  compact,
}: {
  status: TriggerStatus;
  compact?: boolean;
}) {
  const change = useChange(() =>
    unwrap(api.POST(`/api/triggers/{item}/${paused ? "resume" : "pause"}`, inItem(id))),
  );
  const word = paused ? "Resume" : "Pause";
  const props = { icon: paused ? Play : Pause, isPending: change.isPending, onPress: () => change.mutate() };
  return compact ? <IconButton {...props} label={`${word} ${path}`} /> : <Button {...props}>{word}</Button>;
}

export function TakeOverButton({ id }: { id: string }) {
  const change = useChange(() =>
    unwrap(api.POST("/api/triggers/{item}/resume", { ...inItem(id), body: { take_over: true } })),
  );
  return (
    <Button isPending={change.isPending} onPress={() => change.mutate()}>
      Resume it as me
    </Button>
  );
}
