import { shortcutLabel } from "@/core/actions/keys";
import { perform, useIsEnabled } from "@/core/actions/registry";
import { type ActionId, actions } from "@/core/actions/table";
import { IconButton } from "@/ui/Button";

interface Props {
  id: ActionId;
  /** In place of the action's title. */
  label?: string;
  pressed?: boolean;
}

export function ActionButton({ id, label = actions[id].title, pressed }: Props) {
  return (
    <IconButton
      icon={actions[id].icon}
      label={label}
      shortcut={shortcutLabel(id)}
      aria-pressed={pressed}
      isDisabled={!useIsEnabled(id)}
      onPress={() => perform(id)}
    />
  );
}
