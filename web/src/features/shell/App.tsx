import { useQuery } from "@tanstack/react-query";
import { CloudOff } from "lucide-react";
import { Activity, lazy, Suspense } from "react";
import { isSignedOut } from "@/api/errors";
import { useRoutedPage } from "@/core/route";
import { sessionQuery } from "@/core/session";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Status";
import styles from "./Shell.module.css";
import { Workspace } from "./Workspace";

const Door = lazy(() => import("../account/Door"));
const AppViewer = lazy(() => import("../apps/AppViewer"));

/** The pages of links that come from an admin or from the OpenID provider. */
const doorPages = ["join", "reset", "denied"];

export function App() {
  const session = useQuery({
    ...sessionQuery,
    // Signing in in another tab signs this one in too.
    refetchOnWindowFocus: "always",
  });
  const page = useRoutedPage() ?? "";
  if (!session.isFetched) return null;
  // A query with no data forgets its error while it is fetched again.
  const signedOut = isSignedOut(session.error) || (!session.data && !session.error);
  if (!session.data && !signedOut) {
    const retry = <Button onPress={() => session.refetch()}>Try again</Button>;
    return (
      <main className={styles.alone}>
        <Empty icon={CloudOff} tone="danger" title="Headrace did not load" actions={retry}>
          {session.error?.message}
        </Empty>
      </main>
    );
  }
  if (page === "app") {
    return (
      <Suspense>
        <AppViewer session={signedOut ? undefined : session.data} />
      </Suspense>
    );
  }
  const atDoor = signedOut || !session.data?.workspace || doorPages.includes(page);
  return (
    <>
      {/* Hidden and not removed, so that an expired login loses nothing that was typed. */}
      {session.data?.workspace && (
        <Activity mode={atDoor ? "hidden" : "visible"}>
          <Workspace />
        </Activity>
      )}
      <Suspense>{atDoor && <Door session={signedOut ? undefined : session.data} />}</Suspense>
    </>
  );
}
