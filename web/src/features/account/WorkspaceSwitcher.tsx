import { ChevronsUpDown, Settings } from "lucide-react";
import { Button } from "react-aria-components";
import { workspaceHref } from "@/api/client";
import { href } from "@/core/route";
import { useMembership, useSession } from "@/core/session";
import { Menu, MenuItem } from "@/ui/Menu";
import { MenuChoices } from "@/ui/MenuChoices";
import styles from "./WorkspaceSwitcher.module.css";

/** The product's name until there is more than the first workspace; then the tab's own, and a way to the others. */
export function WorkspaceSwitcher() {
  const { workspaces, superadmin } = useSession();
  const current = useMembership();
  const logo = <img src="./icon.svg" alt="" width={22} height={22} />;
  if (workspaces.length === 1 && current.name === "Default") {
    return <div className={styles.brand}>{logo} Headrace</div>;
  }
  return (
    <Menu
      trigger={
        <Button className={styles.brand} aria-label={`Workspace: ${current.name}`}>
          {logo}
          <span className="truncate spacer">{current.name}</span>
          <ChevronsUpDown className="muted" />
        </Button>
      }
    >
      <MenuChoices
        title="Workspaces"
        options={workspaces.map(({ id, name, role }) => ({ id, label: name, note: role }))}
        chosen={[current.id]}
        onPick={(id) => location.assign(workspaceHref(id))}
      />
      {superadmin && (
        <MenuItem icon={Settings} href={href("settings", "workspaces")}>
          Manage workspaces
        </MenuItem>
      )}
    </Menu>
  );
}
