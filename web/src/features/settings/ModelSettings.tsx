import { lazy, Suspense } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { Crashed } from "@/ui/Crashed";
import { Dialog } from "@/ui/Dialog";
import { Loading } from "@/ui/Status";
import { hideModelSettings, useSettingsOpen } from "./queries";

const Pages = lazy(() => import("./Pages"));

export function ModelSettings() {
  if (!useSettingsOpen()) return null;
  return (
    <Dialog title="Model settings" size="large" onClose={hideModelSettings}>
      <ErrorBoundary FallbackComponent={Crashed}>
        <Suspense fallback={<Loading>Loading…</Loading>}>
          <Pages />
        </Suspense>
      </ErrorBoundary>
    </Dialog>
  );
}
