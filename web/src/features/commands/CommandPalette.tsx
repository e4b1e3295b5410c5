import { perform, useEnabled } from "@/core/actions/registry";
import { actionIds, actions, areaOf, areas } from "@/core/actions/table";
import { Keys } from "./Keys";
import { type Choice, Picker } from "./Picker";

function instruction(text: string): Choice {
  return {
    id: "instruction",
    group: areas.copilot,
    title: "Tell the copilot",
    detail: `“${text}”`,
    icon: actions["copilot.instruct"].icon,
    choose: () => perform("copilot.instruct", { text }),
  };
}

function question(text: string): Choice {
  return { ...instruction(text), title: "Ask in a new chat", choose: () => perform("app.ask", { text }) };
}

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
  const instructs = Boolean(enabled["copilot.instruct"]);
  return (
    <Picker
      title="Commands"
      placeholder={instructs ? "Type a command, or say what to change…" : "Type a command…"}
      choices={choices}
      otherwise={instructs ? instruction : enabled["app.ask"] && question}
      onClose={onClose}
    />
  );
}
