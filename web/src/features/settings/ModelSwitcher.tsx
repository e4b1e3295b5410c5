import { useQuery } from "@tanstack/react-query";
import { ChevronDown, Settings2 } from "lucide-react";
import { Button } from "react-aria-components";
import type { Preferences } from "@/api/schema";
import { Menu, MenuItem } from "@/ui/Menu";
import { MenuChoices } from "@/ui/MenuChoices";
import { effortOptions, effortPatch, effortTitle, usualEffort } from "./efforts";
import styles from "./ModelSwitcher.module.css";
import { useCopilotPreferences, variants } from "./preferences";
import { modelQuery, showModelSettings, useChooseModel } from "./queries";

const variantOptions = (Object.keys(variants) as Preferences["variant"][]).map((id) => ({
  id,
  label: variants[id].title,
  note: variants[id].note,
}));

const switches = [
  { id: "verify" as const, label: "Verify plan completion" },
  { id: "suggest" as const, label: "Background suggestions" },
];

/** Changes the default model, how hard it thinks, and for a pipeline how its agent works. */
export function ModelSwitcher({ forPipeline }: { forPipeline: boolean }) {
  const { data: settings } = useQuery(modelQuery);
  const choose = useChooseModel();
  const { preferences, change } = useCopilotPreferences();
  if (!settings?.models.length) return null;
  const { active, providers } = settings;
  const name = [active?.title ?? "Choose a model", active?.effort && effortTitle(active.effort)]
    .filter(Boolean)
    .join(" · ");
  const models = settings.models.map(({ id, title, provider }) => ({
    id,
    label: title,
    note: providers.find((option) => option.name === provider)?.title,
  }));
  const trigger = (
    <Button className={styles.trigger} aria-label={`${name}: switch model or effort`}>
      <span className="truncate">{name}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuChoices
        title="Model"
        options={models}
        chosen={active ? [active.id] : []}
        onPick={(id) => choose.mutate({ default: id })}
      />
      {active && active.efforts.length > 0 && (
        <MenuChoices
          title="Reasoning effort"
          options={effortOptions(active)}
          chosen={[active.effort ?? usualEffort]}
          onPick={(effort) => choose.mutate(effortPatch(active, effort))}
        />
      )}
      {forPipeline && preferences && (
        <MenuChoices
          title="Agent variant"
          options={variantOptions}
          chosen={[preferences.variant]}
          onPick={(variant) => change({ variant })}
        />
      )}
      {preferences && (
        <MenuChoices
          title="Options"
          selectionMode="multiple"
          options={switches.filter(({ id }) => forPipeline || id === "suggest")}
          chosen={switches.map(({ id }) => id).filter((id) => preferences[id])}
          onPick={(id) => change({ [id]: !preferences[id] })}
        />
      )}
      <MenuItem icon={Settings2} onAction={showModelSettings}>
        Model settings…
      </MenuItem>
    </Menu>
  );
}
