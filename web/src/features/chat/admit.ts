import { queryClient } from "@/api/queries";
import { modelQuery } from "../settings/queries";
import { type Attachment, changeAttached, remark } from "./attachments";
import { dataUrlOf } from "./encode";

const mostOfAKind = 8;
const textBytes = 2 ** 20;
const pictureBytes = 20 * 2 ** 20;
const mostPixels = 40_000_000;
const pictureTypes = ["image/png", "image/jpeg", "image/gif", "image/webp"];

export const isTable = (name: string) =>
  /\.([ctp]sv|tab|xls[xm]?|parquet|pq|(nd)?json|jsonl)(\.gz)?$/i.test(name);

function kindOf({ name, type }: File): Attachment["kind"] {
  if (type.startsWith("image/") && type !== "image/svg+xml") return "picture";
  return isTable(name) ? "table" : "text";
}

/** Why a file cannot be attached as text, if it cannot. */
export async function textFault(file: File): Promise<string | undefined> {
  if (file.size > textBytes) return "is too large: a text file may have 1 MB";
  try {
    if (!new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()).includes("\0")) return;
  } catch {
    // It is told below.
  }
  return "is neither a picture nor text in UTF-8";
}

/** The size is read from the picture's header, so one that would fill the memory is never decoded. */
export async function checkPicture(file: File): Promise<string> {
  const { type, size } = file;
  const model = queryClient.getQueryData(modelQuery.queryKey)?.active;
  if (model?.images === false) throw new Error(`is a picture, and ${model.title} reads only text`);
  if (!pictureTypes.includes(type)) throw new Error("is not a PNG, JPEG, GIF or WebP picture");
  if (size > pictureBytes) throw new Error("is too large: a picture may have 20 MB");
  const image = new Image();
  const loaded = new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = () => reject(new Error("is damaged, or is no picture"));
  });
  image.src = await dataUrlOf(file);
  await loaded;
  if (image.width * image.height > mostPixels) {
    throw new Error(`has ${image.width} by ${image.height} pixels: a picture may have 40 megapixels`);
  }
  return image.src;
}

let lastId = 0;

async function admit(chat: string, file: File, kind: Attachment["kind"]) {
  const url = kind === "picture" ? await checkPicture(file) : undefined;
  const fault = kind === "text" && (await textFault(file));
  if (fault) throw new Error(fault);
  changeAttached(chat, (attached) => {
    // The model asks for a file by its name, so it takes the place of one with that name.
    const others = attached.filter((other) => kind === "picture" || other.file.name !== file.name);
    if (kind !== "table" && others.filter((other) => other.kind === kind).length >= mostOfAKind) {
      throw new Error(
        `is one too many: a message takes ${mostOfAKind} ${kind === "text" ? "text files" : "pictures"}`,
      );
    }
    return [...others, { id: ++lastId, kind, file, url }];
  });
}

/** Attaches the files that are within the limits, and names the others. */
export async function admitAll(chat: string, files: File[], as?: Attachment["kind"]) {
  const refused = new Map<string, string[]>();
  for (const file of files) {
    await admit(chat, file, as ?? kindOf(file)).catch(({ message }: Error) =>
      refused.set(message, [...(refused.get(message) ?? []), `“${file.name}”`]),
    );
  }
  const reasons = [...refused].map(
    ([why, names]) => `${names.length > 1 ? "Each of " : ""}${names.join(", ")} ${why}.`,
  );
  if (reasons.length > 0) remark(chat, "danger", reasons.join(" "));
}
