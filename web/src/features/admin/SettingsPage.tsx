import { Suspense } from "react";
import { href, useRoute } from "@/core/route";
import { type Permission, useSession } from "@/core/session";
import { NavList } from "@/ui/NavList";
import { Page } from "@/ui/Page";
import { Loading } from "@/ui/Status";
import styles from "./SettingsPage.module.css";
import { sections } from "./sections";

/** Whom a section concerns, by the permission that it needs. */
const groups: Partial<Record<Permission, string>> = { account: "You", superadminister: "Server" };

const reveal = (link: HTMLElement | null) => link?.scrollIntoView({ block: "nearest", inline: "center" });

export default function SettingsPage() {
  const routed = useRoute("settings")?.[0];
  const { permissions } = useSession();
  const offered = Object.entries(sections).filter(([, { needs }]) => permissions.includes(needs));
  const [current, section] = offered.find(([name]) => name === routed) ?? offered[0] ?? [];
  return (
    <Page title="Settings">
      <div className={styles.columns}>
        <div className={styles.groups}>
          {[...Map.groupBy(offered, ([, { needs }]) => groups[needs] ?? "Workspace")].map(
            ([group, entries]) => (
              <NavList key={group} label={`Settings: ${group}`}>
                <h2>{group}</h2>
                {entries.map(([name, { title, icon: Icon }]) => (
                  <a
                    key={name}
                    ref={name === current ? reveal : undefined}
                    href={href("settings", name)}
                    aria-current={name === current ? "page" : undefined}
                  >
                    <Icon /> {title}
                  </a>
                ))}
              </NavList>
            ),
          )}
        </div>
        <section className={styles.section} aria-label={section?.title}>
          <Suspense fallback={<Loading>Loading…</Loading>}>{section && <section.View />}</Suspense>
        </section>
      </div>
    </Page>
  );
}
