import { lazy, Suspense, useState } from "react";
import type { Summary } from "@/api/schema";
import type { Asking } from "./ItemDialog";

const ItemDialog = lazy(() => import("./ItemDialog"));

/** Returns the dialog to render, and the function that opens it. */
export function useItemDialog(item: Summary) {
  const [asking, ask] = useState<Asking>();
  const dialog = asking && (
    <Suspense>
      <ItemDialog asking={asking} item={item} onClose={() => ask(undefined)} />
    </Suspense>
  );
  return [dialog, ask] as const;
}
