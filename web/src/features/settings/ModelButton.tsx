import { useQuery } from "@tanstack/react-query";
import { CircleAlert, Plug, Settings2 } from "lucide-react";
import type { Installation } from "@/api/schema";
import { ListRow } from "@/ui/List";
import { Spinner } from "@/ui/Status";
import { useInstallation } from "./device";
import { modelQuery, showModelSettings } from "./queries";

/** Names the default model, or follows a download while the settings are closed. */
export function ModelButton() {
  const { data: settings } = useQuery(modelQuery);
  const installation = useInstallation();
  const isBusy = installation && !installation.error;
  const name = isBusy
    ? progressOf(installation)
    : (settings?.active?.title ?? (installation ? "Setup failed" : "No model"));
  const Icon = isBusy ? Spinner : settings?.active ? Settings2 : installation ? CircleAlert : Plug;
  return (
    <ListRow>
      <button
        type="button"
        aria-label={`${name}: model settings`}
        title="Model settings"
        onClick={showModelSettings}
      >
        <Icon />
        <span className="truncate">{settings && name}</span>
      </button>
    </ListRow>
  );
}

function progressOf({ stage, done, total }: Installation): string {
  return total ? `${Math.floor((100 * done) / total)}% · ${stage}` : stage;
}
