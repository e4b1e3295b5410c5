import { api } from "@/api/client";
import { Refused, unwrap } from "@/api/errors";
import { toast } from "@/ui/Toasts";
import { upload, useUploads } from "../files/uploads";
import { itemHref } from "../items/kinds";

/** How much of a JSON file is looked at before the server is asked. A flow names its version first. */
const glance = 1 << 20;

async function mayBeFlow(file: File): Promise<boolean> {
  if (/\.json$/i.test(file.name)) return (await file.slice(0, glance).text()).includes('"flowfile_');
  return /\.(ya?ml|flowfile)$/i.test(file.name);
}

/** Uploads the data among some files, and then imports the flows, which can so find their data. */
export async function takeFiles(files: File[], folder?: string) {
  const areFlows = await Promise.all(files.map(mayBeFlow));
  const data = files.filter((_, index) => !areFlows[index]);
  if (data.length > 0) await upload(data);
  for (const file of files.filter((_, index) => areFlows[index])) {
    try {
      await importFlow(file, folder);
    } catch (error) {
      const refusal = error instanceof Refused ? error : undefined;
      if (refusal?.answer.code === "not-a-flow" && /\.json$/i.test(file.name)) await upload([file]);
      else toast("danger", refusal?.message ?? `“${file.name}” could not be imported.`);
    }
  }
}

async function importFlow(file: File, folder?: string) {
  const body = { name: file.name, text: await file.text(), folder };
  const flow = await unwrap(api.POST("/api/imports/flowfile", { body }));
  location.hash = itemHref(flow.item);
  if (flow.notes.length === 0) toast("success", `Imported “${flow.item.path}”, with every node.`);
  else useUploads.setState(({ imported }) => ({ imported: [...imported, flow] }));
}
