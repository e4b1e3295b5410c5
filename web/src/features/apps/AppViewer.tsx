import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Refused } from "@/api/errors";
import type { Session } from "@/api/schema";
import { useRoute } from "@/core/route";
import { SignIn } from "../account/SignIn";
import { Unopened } from "../items/Unopened";
import styles from "./Apps.module.css";
import { DeployedApp } from "./DeployedApp";
import { deployedQuery } from "./deployed";

/** A deployed app at its own address, with nothing of the workspace around it. */
export default function AppViewer({ session }: { session?: Session }) {
  const name = useRoute("app")?.join("/") ?? "";
  const query = useQuery(deployedQuery(name, Boolean(session?.workspace)));
  const title = query.data?.page.title;
  useEffect(() => {
    if (title) document.title = title;
  }, [title]);
  if (!session && query.error instanceof Refused && query.error.status === 404) return <SignIn />;
  return query.data ? (
    <main className={styles.alone} aria-label={title}>
      <DeployedApp {...query.data} />
    </main>
  ) : (
    <div className={styles.alone}>
      <Unopened query={query} />
    </div>
  );
}
