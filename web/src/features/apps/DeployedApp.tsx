import { useMemo } from "react";
import type { Deployed } from "./deployed";
import { Stage } from "./Stage";
import { StageView } from "./StageView";

export function DeployedApp({ page, backend }: Deployed) {
  const stage = useMemo(() => {
    const made = new Stage(backend);
    made.show(page.bundle);
    return made;
  }, [page, backend]);
  return <StageView stage={stage} title={page.title} />;
}
