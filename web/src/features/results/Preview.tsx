import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { type Frame, useQuestion } from "./question";
import { Rows, type View } from "./Rows";

/** A step's rows, computed from the code on screen and following it. */
export default function Preview({ frame }: { frame: Frame }) {
  const { key, route, body } = useQuestion(frame);
  const page = (view: View, signal: AbortSignal) =>
    unwrap(api.POST("/api/pipelines/{pipeline}/preview", { ...route, body: { ...body, ...view }, signal }));
  const writes = /^(write|sink)_/.test(frame.node.op);
  const note = writes ? "A run would write these rows; a preview saves nothing" : "A preview saves nothing";
  return <Rows label="Preview" source={{ key, page }} note={note} />;
}
