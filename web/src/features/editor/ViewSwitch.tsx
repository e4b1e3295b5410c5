import { usePreferences } from "@/core/preferences";
import { Segmented } from "@/ui/Segmented";

export function ViewSwitch({ code = "Code" }: { code?: string }) {
  return (
    <Segmented
      label="View"
      options={{ canvas: "Canvas", both: "Both", code }}
      value={usePreferences(({ panes }) => panes)}
      onChange={(panes) => usePreferences.setState({ panes })}
    />
  );
}
