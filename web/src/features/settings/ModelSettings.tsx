import { lazy, Suspense } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { useAction } from "@/core/actions/registry";
import { Crashed } from "@/ui/Crashed";
import { Dialog } from "@/ui/Dialog";
import { Loading } from "@/ui/Status";
import { hideModelSettings, showModelSettings, useSettingsOpen } from "./queries";

const Pages = lazy(() => import("./Pages"));

export function ModelSettings() {
  useAction("app.models", showModelSettings);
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
