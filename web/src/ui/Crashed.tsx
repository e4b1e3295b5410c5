import { CircleAlert } from "lucide-react";
import type { FallbackProps } from "react-error-boundary";
import { Button } from "./Button";
import { Empty } from "./Status";

/** Stands in for a part of the page that failed to load or to draw. */
export function Crashed({ error }: FallbackProps) {
  const reload = <Button onPress={() => location.reload()}>Reload the page</Button>;
  return (
    <Empty icon={CircleAlert} tone="danger" title="This could not be shown" actions={reload}>
      Your edits are kept. {error instanceof Error && error.message}
    </Empty>
  );
}
