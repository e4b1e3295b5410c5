import { useQuery } from "@tanstack/react-query";
import { CloudOff, KeyRound } from "lucide-react";
import { isSignedOut } from "@/api/errors";
import { sessionQuery } from "@/core/session";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Status";
import styles from "./Shell.module.css";
import { Workspace } from "./Workspace";

export function App() {
  const session = useQuery({
    ...sessionQuery,
    // The link may be opened in another tab, which signs this one in too.
    refetchOnWindowFocus: "always",
  });
  if (session.isPending) return null;
  if (session.data && !isSignedOut(session.error)) return <Workspace />;

  const retry = <Button onPress={() => session.refetch()}>Try again</Button>;
  return (
    <main className={styles.alone}>
      {isSignedOut(session.error) ? (
        <Empty icon={KeyRound} tone="accent" title="You are signed out" actions={retry}>
          Open the sign-in link that <code>headrace serve</code> printed when it started. Your work is kept.
        </Empty>
      ) : (
        <Empty icon={CloudOff} tone="danger" title="Headrace did not load" actions={retry}>
          {session.error?.message}
        </Empty>
      )}
    </main>
  );
}
