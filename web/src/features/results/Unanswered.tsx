import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Diagnostic } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Status";
import { ProblemText } from "./ProblemText";

interface Props {
  what: string;
  query: { error: Error | null; refetch: () => unknown };
  problem?: Diagnostic;
  actions?: ReactNode;
}

/** Says why a question about the data has no answer: the request failed, or the pipeline did. */
export function Unanswered({ what, query, problem, actions }: Props) {
  if (query.error) {
    const retry = <Button onPress={() => query.refetch()}>Try again</Button>;
    return (
      <Empty icon={CircleAlert} title={`${what} could not be loaded`} actions={actions || retry}>
        {query.error.message}
      </Empty>
    );
  }
  return (
    <Empty icon={CircleAlert} tone="warning" title={`${what} could not be computed`} actions={actions}>
      {problem && <ProblemText problem={problem} />}
    </Empty>
  );
}
