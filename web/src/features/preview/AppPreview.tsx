import { PreviewPane } from "../apps/PreviewPane";
import { usePreview } from "../apps/usePreview";
import type { PreviewProps } from "./Preview";

export default function AppPreview({ draft }: PreviewProps) {
  return <Running key={draft.id} draft={draft} />;
}

function Running({ draft }: Pick<PreviewProps, "draft">) {
  return <PreviewPane preview={usePreview(draft, { asks: true })} />;
}
