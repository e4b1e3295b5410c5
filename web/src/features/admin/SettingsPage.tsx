import { Suspense } from "react";
import { href, useRoute } from "@/core/route";
import { useSession } from "@/core/session";
import { NavList } from "@/ui/NavList";
import { Page } from "@/ui/Page";
import { Loading } from "@/ui/Status";
import styles from "./SettingsPage.module.css";
import { sections } from "./sections";

export default function SettingsPage() {
  const routed = useRoute("settings")?.[0];
  const { permissions } = useSession();
  const offered = Object.entries(sections).filter(([, { needs }]) => permissions.includes(needs));
  const [current, section] = offered.find(([name]) => name === routed) ?? offered[0] ?? [];
  return (
    <Page title="Settings">
      <div className={styles.columns}>
        <NavList label="Settings">
          {offered.map(([name, { title, icon: Icon }]) => (
            <a key={name} href={href("settings", name)} aria-current={name === current ? "page" : undefined}>
              <Icon /> {title}
            </a>
          ))}
        </NavList>
        <section className={styles.section} aria-label={section?.title}>
          <Suspense fallback={<Loading>Loading…</Loading>}>{section && <section.View />}</Suspense>
        </section>
      </div>
    </Page>
  );
}
