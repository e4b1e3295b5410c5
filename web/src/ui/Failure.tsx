import { Button } from "./Button";
import { Notice } from "./Status";

/** Stands in for a part of a page that could not be loaded. */
export function Failure({ error, retry }: { error: Error; retry(): unknown }) {
  return (
    <Notice tone="danger" actions={<Button onPress={() => retry()}>Try again</Button>}>
      {error.message}
    </Notice>
  );
}
