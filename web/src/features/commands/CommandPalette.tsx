import { perform, useEnabled } from "@/core/actions/registry";
import { actionIds, actions, areaOf, areas } from "@/core/actions/table";
import { Keys } from "./Keys";
import { type Choice, Picker } from "./Picker";

export function CommandPalette({ onClose }: { onClose: () => void }) {
  const enabled = useEnabled();
  const choices = actionIds
    .filter((id) => enabled[id] && !actions[id].keysOnly)
    .map(
      (id): Choice => ({
        id,
        group: areas[areaOf(id)],
        title: actions[id].title,
        icon: actions[id].icon,
        keywords: [areas[areaOf(id)]],
        aside: <Keys of={id} />,
        choose: () => perform(id),
      }),
    );
  return <Picker title="Commands" placeholder="Type a command…" choices={choices} onClose={onClose} />;
}
