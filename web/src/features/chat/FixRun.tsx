import { useQuery } from "@tanstack/react-query";
import { Eye, Sparkles } from "lucide-react";
import type { Run } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { usePreferences } from "@/core/preferences";
import { Button, Tip } from "@/ui/Button";
import { modelQuery, showModelSettings } from "../settings/queries";
import { useAsk } from "./queries";

/** Asks the copilot to fix a failed run. The error's text goes to the model only by its own button. */
export function FixRun({ draft, run }: { draft: Draft; run: Run }) {
  const { data: model } = useQuery(modelQuery);
  const ask = useAsk(draft);

  function fix(share_error: boolean) {
    if (model?.configured === false) return showModelSettings();
    usePreferences.setState({ chatOpen: true });
    ask.mutate({ fix_run: run.id, share_error });
  }

  return (
    <>
      <Tip label="Tells the model the step and the kind of error, and none of your data">
        <Button variant="primary" icon={Sparkles} isPending={ask.isPending} onPress={() => fix(false)}>
          Fix this run
        </Button>
      </Tip>
      <Tip label="Also sends the message above, with any values from your data that it shows">
        <Button icon={Eye} isPending={ask.isPending} onPress={() => fix(true)}>
          Fix, sharing this message
        </Button>
      </Tip>
    </>
  );
}
