import { lazy, Suspense } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { useAction } from "@/core/actions/registry";
import { useMay } from "@/core/session";
import { Crashed } from "@/ui/Crashed";
import { Dialog } from "@/ui/Dialog";
import { Loading } from "@/ui/Status";
import { hideModelSettings, showModelSettings, useSettingsOpen } from "./queries";

const Pages = lazy(() => import("./Pages"));

export function ModelSettings() {
  useAction("app.models", showModelSettings);
  const usual = useMay("administer") ? "workspace" : "own";
  const { isOpen, scope = usual } = useSettingsOpen();
  if (!isOpen) return null;
  return (
    <Dialog
      title={scope === "server" ? "The server’s model settings" : "Model settings"}
      size="large"
      onClose={hideModelSettings}
    >
      <ErrorBoundary FallbackComponent={Crashed}>
        <Suspense fallback={<Loading>Loading…</Loading>}>
          <Pages scope={scope} />
        </Suspense>
      </ErrorBoundary>
    </Dialog>
  );
}
