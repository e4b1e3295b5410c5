import { Sparkles } from "lucide-react";
import { perform, useEnabled } from "@/core/actions/registry";
import { actions } from "@/core/actions/table";
import { IconButton } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";

const ids = ["copilot.fix", "copilot.explain", "copilot.describe", "copilot.regenerate"] as const;

/** What the copilot can do for the selected step. */
export function StepAssists() {
  const enabled = useEnabled();
  const offered = ids.filter((id) => enabled[id] || id !== "copilot.fix");
  return (
    <Menu trigger={<IconButton icon={Sparkles} label="Ask the copilot" />}>
      {offered.map((id) => (
        <MenuItem key={id} icon={actions[id].icon} isDisabled={!enabled[id]} onAction={() => perform(id)}>
          {actions[id].title}
        </MenuItem>
      ))}
    </Menu>
  );
}
