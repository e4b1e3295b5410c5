import { CircleAlert } from "lucide-react";
import { Button } from "@/ui/Button";
import { Empty, Loading } from "@/ui/Status";
import styles from "./Items.module.css";

/** Stands in for an editor while its item is loading, or could not be loaded. */
export function Unopened({ query }: { query: { error: Error | null; refetch(): unknown } }) {
  const retry = <Button onPress={() => query.refetch()}>Try again</Button>;
  return (
    <main className={styles.main}>
      {query.error ? (
        <Empty icon={CircleAlert} tone="danger" title="This could not be opened" actions={retry}>
          {query.error.message}
        </Empty>
      ) : (
        <Loading>Opening…</Loading>
      )}
    </main>
  );
}
