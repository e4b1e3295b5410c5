import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Crosshair } from "lucide-react";
import { useStore } from "zustand";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import type { Diff } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { lang } from "@/core/lang/client";
import { IconButton } from "@/ui/Button";
import styles from "../review/Diff.module.css";
import { ReviewFrame } from "../review/ReviewFrame";
import { namer, StepChange } from "../review/StepChange";
import { useEditing } from "./context";

/** What the draft changes in the deployed version. */
export function useChanges(draft: Draft, enabled: boolean): Diff | undefined {
  const files = useStore(draft.store, (state) => state.files);
  const release = useStore(draft.store, ({ item }) => item.release ?? 0);
  const { data } = useQuery({
    queryKey: ["workflow changes", draft.id, release, enabled && files],
    async queryFn() {
      const params = { path: { item: draft.id, release } };
      const deployed = await queryClient.fetchQuery({
        queryKey: ["release", draft.id, release],
        queryFn: () => unwrap(api.GET("/api/items/{item}/releases/{release}", { params })),
      });
      return (await lang.workflow_diff({ before: deployed.files, after: files })).diff;
    },
    enabled,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return enabled ? data : undefined;
}

export function Review({ diff }: { diff: Diff }) {
  const { graph, selected, select } = useEditing();
  const stepName = namer(diff, graph);
  return (
    <ReviewFrame diff={diff}>
      <ul className={styles.steps} aria-label="Changed steps">
        {[...diff.bindings, ...diff.steps].map((change) => (
          <StepChange
            key={change.id}
            {...{ change, stepName }}
            current={change.id === selected}
            action={
              diff.steps.includes(change) && (
                <IconButton
                  icon={Crosshair}
                  label={`Select ${stepName(change.id)}`}
                  onPress={() => select(change.id)}
                />
              )
            }
          />
        ))}
      </ul>
    </ReviewFrame>
  );
}
