import { Code, Plus, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { perform, useIsEnabled } from "@/core/actions/registry";
import { showCode } from "@/core/preferences";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Status";

interface Props {
  /** Other ways to start, that the host has. */
  actions?: ReactNode;
  children?: ReactNode;
}

export function BlankCanvas({
  actions,
  children = "Add a step that reads a file, or paste or write some code.",
}: Props) {
  const buttons = (
    <>
      <Button
        variant="primary"
        icon={Plus}
        isDisabled={!useIsEnabled("step.add")}
        onPress={() => perform("step.add")}
      >
        Add step
      </Button>
      {actions}
      <Button icon={Code} onPress={showCode}>
        Write code
      </Button>
    </>
  );
  return (
    <Empty icon={Workflow} tone="accent" title="Start with your data" actions={buttons}>
      {children}
    </Empty>
  );
}
