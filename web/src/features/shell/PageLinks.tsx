import { href, useRoutedPage } from "@/core/route";
import { useSession } from "@/core/session";
import { NavList } from "@/ui/NavList";
import { pages } from "./pages";

export function PageLinks() {
  const routed = useRoutedPage() ?? "";
  const current = pages[routed]?.under ?? routed;
  const { permissions } = useSession();
  return (
    <NavList label="Pages">
      {Object.entries(pages).map(
        ([name, { title, icon: Icon, needs = "view", Count }]) =>
          Icon &&
          permissions.includes(needs) && (
            <a key={name} href={href(name)} aria-current={name === current ? "page" : undefined}>
              <Icon /> {title} {Count && <Count />}
            </a>
          ),
      )}
    </NavList>
  );
}
