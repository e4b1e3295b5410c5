import { Monitor, Moon, Sun } from "lucide-react";
import { type ComponentType, lazy, Suspense } from "react";
import { perform, useIsEnabled } from "@/core/actions/registry";
import { type Theme, usePreferences } from "@/core/preferences";
import { IconButton } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { AccountMenu } from "../account/AccountMenu";
import { WorkspaceSwitcher } from "../account/WorkspaceSwitcher";
import { ActionButton } from "../commands/ActionButton";
import { currentFork } from "../deploy/fork";
import { FileList } from "../files/FileList";
import { ItemTree } from "../items/ItemTree";
import { ModelButton } from "../settings/ModelButton";
import { PageLinks } from "./PageLinks";
import styles from "./Shell.module.css";

const ForkBanner = lazy(() => import("../deploy/ForkBanner"));

const themes = {
  system: { label: "System", icon: Monitor },
  light: { label: "Light", icon: Sun },
  dark: { label: "Dark", icon: Moon },
};

export function Sidebar({ current, Aside }: { current?: string; Aside?: ComponentType }) {
  const hasCanvas = useIsEnabled("canvas.focus");
  const theme = usePreferences((preferences) => preferences.theme);
  const fork = currentFork();
  return (
    <aside className={styles.sidebar} aria-label="Workspace">
      {hasCanvas && (
        <button type="button" className={styles.skip} onClick={() => perform("canvas.focus")}>
          Skip to the canvas
        </button>
      )}
      <div className={styles.header}>
        <WorkspaceSwitcher />
        <AccountMenu />
      </div>
      <div className={styles.lists}>
        <Suspense>{fork && <ForkBanner fork={fork} />}</Suspense>
        <PageLinks />
        <Suspense>{Aside && <Aside />}</Suspense>
        <ItemTree />
        <FileList pipeline={current} />
      </div>
      <div className={styles.footer}>
        <ModelButton />
        <ActionButton id="app.chat" label="Workspace chat" />
        <ActionButton id="app.help" />
        <Menu
          trigger={<IconButton icon={themes[theme].icon} label="Theme" />}
          selectionMode="single"
          selectedKeys={[theme]}
          onAction={(chosen) => usePreferences.setState({ theme: chosen as Theme })}
        >
          {Object.entries(themes).map(([id, { label, icon }]) => (
            <MenuItem key={id} id={id} icon={icon}>
              {label}
            </MenuItem>
          ))}
        </Menu>
      </div>
    </aside>
  );
}
