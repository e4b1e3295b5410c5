import { Menu as MenuIcon, Monitor, Moon, Sun } from "lucide-react";
import { type ComponentType, lazy, Suspense, useEffect, useRef, useState } from "react";
import { perform, useIsEnabled } from "@/core/actions/registry";
import { type Theme, usePreferences } from "@/core/preferences";
import { useMay } from "@/core/session";
import { IconButton } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import { AccountMenu } from "../account/AccountMenu";
import { WorkspaceSwitcher } from "../account/WorkspaceSwitcher";
import { ActionButton } from "../commands/ActionButton";
import { currentFork } from "../deploy/fork";
import { FileList } from "../files/FileList";
import { ItemTree } from "../items/ItemTree";
import { ModelButton } from "../settings/ModelButton";
import { useGuide } from "../templates/guide";
import { TemplateList } from "../templates/TemplateList";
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
  const mayEdit = useMay("edit");
  // On a phone only the header shows, until it is unfolded.
  const [unfolded, setUnfolded] = useState(false);
  useEffect(() => {
    const fold = () => setUnfolded(false);
    addEventListener("hashchange", fold);
    return () => removeEventListener("hashchange", fold);
  }, []);
  // The templates are last in the list, and what one makes and leads to is first.
  const lists = useRef<HTMLDivElement>(null);
  const template = useGuide(({ started }) => started);
  useEffect(() => {
    if (template) lists.current?.scrollTo(0, 0);
  }, [template]);
  return (
    <aside className={styles.sidebar} aria-label="Workspace" data-unfolded={unfolded || undefined}>
      {hasCanvas && (
        <button type="button" className={styles.skip} onClick={() => perform("canvas.focus")}>
          Skip to the canvas
        </button>
      )}
      <div className={styles.header}>
        <span className={styles.unfold}>
          <IconButton
            icon={MenuIcon}
            label="Menu"
            aria-expanded={unfolded}
            onPress={() => setUnfolded(!unfolded)}
          />
        </span>
        <WorkspaceSwitcher />
        <AccountMenu />
      </div>
      <div ref={lists} className={styles.lists}>
        <Suspense>{fork && <ForkBanner fork={fork} />}</Suspense>
        <PageLinks />
        <Suspense>{Aside && <Aside />}</Suspense>
        <ItemTree />
        <FileList pipeline={current} />
        {mayEdit && <TemplateList />}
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
