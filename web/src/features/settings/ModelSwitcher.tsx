import { useQuery } from "@tanstack/react-query";
import { ChevronDown, Settings2 } from "lucide-react";
import { MenuItem as AriaMenuItem, Button, Header, MenuSection } from "react-aria-components";
import { Menu, MenuItem } from "@/ui/Menu";
import menu from "@/ui/Menu.module.css";
import { effortOptions, effortPatch, effortTitle, usualEffort } from "./efforts";
import styles from "./ModelSwitcher.module.css";
import { modelQuery, showModelSettings, useChooseModel } from "./queries";

/** Changes the default model, and how hard it thinks. */
export function ModelSwitcher() {
  const { data: settings } = useQuery(modelQuery);
  const choose = useChooseModel();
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
      <Choices
        title="Model"
        options={models}
        value={active?.id}
        onChange={(id) => choose.mutate({ default: id })}
      />
      {active && active.efforts.length > 0 && (
        <Choices
          title="Reasoning effort"
          options={effortOptions(active)}
          value={active.effort ?? usualEffort}
          onChange={(effort) => choose.mutate(effortPatch(active, effort))}
        />
      )}
      <MenuItem icon={Settings2} onAction={showModelSettings}>
        Model settings…
      </MenuItem>
    </Menu>
  );
}

interface ChoicesProps {
  title: string;
  options: { id: string; label: string; note?: string }[];
  value?: string;
  onChange: (id: string) => void;
}

function Choices({ title, options, value, onChange }: ChoicesProps) {
  return (
    <MenuSection className={styles.section} selectionMode="single" selectedKeys={value ? [value] : []}>
      <Header>{title}</Header>
      {options.map(({ id, label, note }) => (
        <AriaMenuItem key={id} id={id} className={menu.item} textValue={label} onAction={() => onChange(id)}>
          <span className="truncate">{label}</span>
          {note && <small>{note}</small>}
        </AriaMenuItem>
      ))}
    </MenuSection>
  );
}
