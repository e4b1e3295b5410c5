import { lazy, Suspense, useState } from "react";
import { Button } from "react-aria-components";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";

const LatestSent = lazy(() => import("./LatestSent"));

/** Opens the last requests of an assist. */
export function SentLink({ assist }: { assist: string }) {
  const [shown, setShown] = useState(false);
  const load = () => unwrap(api.GET("/api/assists/{assist}/requests", { params: { path: { assist } } }));
  return (
    <>
      <Button onPress={() => setShown(true)}>What was sent</Button>
      <Suspense>{shown && <LatestSent of={assist} load={load} onClose={() => setShown(false)} />}</Suspense>
    </>
  );
}
