import { Eye, Sparkles } from "lucide-react";
import type { Run } from "@/api/schema";
import { Button, Tip } from "@/ui/Button";
import { useAssist } from "./useAssist";

/** Asks why a run failed. The error's text goes to the model only by its own button. */
export function FixRun({ run }: { run: Run }) {
  const { assist, isPending } = useAssist();
  const fix = (share_error: boolean) => () => assist({ mode: "diagnose", fix_run: run.id, share_error });
  return (
    <>
      <Tip label="Tells the model the step and the kind of error, and none of your data">
        <Button variant="primary" icon={Sparkles} isPending={isPending} onPress={fix(false)}>
          Fix with AI
        </Button>
      </Tip>
      <Tip label="Also sends this message, with any values from your data that it shows">
        <Button icon={Eye} isPending={isPending} onPress={fix(true)}>
          Fix, sharing this message
        </Button>
      </Tip>
    </>
  );
}
