import { useQuery } from "@tanstack/react-query";
import { Plug, Settings2 } from "lucide-react";
import { ListRow } from "@/ui/List";
import { modelQuery, showModelSettings } from "./queries";

export function ModelButton() {
  const { data: settings } = useQuery(modelQuery);
  const name = settings?.configured ? settings.model : "No model";
  return (
    <ListRow>
      <button
        type="button"
        aria-label={`${name}: model settings`}
        title="Model settings"
        onClick={showModelSettings}
      >
        {settings?.configured ? <Settings2 /> : <Plug />}
        <span className="truncate">{settings && name}</span>
      </button>
    </ListRow>
  );
}
