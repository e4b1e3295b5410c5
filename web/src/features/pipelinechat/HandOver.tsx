import { useQuery } from "@tanstack/react-query";
import { Eye, Wrench } from "lucide-react";
import type { Turn } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import styles from "../chat/Chat.module.css";
import { useAskAgain } from "../chat/control";
import { useEditor } from "../editor/context";
import { ProblemText } from "../results/ProblemText";
import { lastRunQuery } from "../results/runs";

/** What follows a diagnosis: the agent's fix, or a second look with the error's text, which is shown first. */
export function HandOver({ turn }: { turn: Turn }) {
  const { draft } = useEditor().open;
  const ask = useAskAgain(draft, turn);
  const { data: run } = useQuery(lastRunQuery(draft.id));
  const unshared = !turn.shared_error && run && run.id === turn.fix_run && run.problem;
  return (
    <>
      <div className={styles.actions}>
        <Button
          variant="primary"
          icon={Wrench}
          isPending={ask.isPending}
          onPress={() => ask.mutate({ mode: "agent", request: undefined })}
        >
          Let the agent fix it
        </Button>
      </div>
      {unshared && (
        <Disclosure title="The model has not seen the error’s text">
          <div className={styles.exchange}>
            <p className={styles.thoughts}>
              <ProblemText problem={unshared} />
            </p>
            <p className="muted">It may quote your data, so it is sent only if you say so.</p>
            <div className={styles.actions}>
              <Button icon={Eye} isPending={ask.isPending} onPress={() => ask.mutate({ share_error: true })}>
                Share it and ask again
              </Button>
            </div>
          </div>
        </Disclosure>
      )}
    </>
  );
}
