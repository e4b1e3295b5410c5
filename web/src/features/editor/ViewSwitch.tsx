import { usePreferences } from "@/core/preferences";
import { Segmented } from "@/ui/Segmented";

export function ViewSwitch() {
  return (
    <Segmented
      label="View"
      options={{ canvas: "Canvas", both: "Both", code: "Code" }}
      value={usePreferences(({ panes }) => panes)}
      onChange={(panes) => usePreferences.setState({ panes })}
    />
  );
}
