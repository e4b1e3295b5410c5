import type { Draft } from "@/core/draft/draft";
import { toast } from "@/ui/Toasts";
import { dataUrlOf } from "../chat/encode";
import { isBinary, nameFault } from "./files";

// Past these, the server would refuse the whole draft.
const mostInFile = 4 << 20;
const mostInAll = 12 << 20;

async function textOf(file: File): Promise<string> {
  const binary = isBinary(file.name);
  // A data: address is a third longer than its bytes.
  if (binary ? (file.size * 4) / 3 + 100 > mostInFile : file.size > mostInFile)
    throw new Error(`It has more than ${binary ? 3 : 4} MB.`);
  if (binary) return dataUrlOf(new Blob([file]));
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    throw new Error("It is not a picture, a font or text in UTF-8.");
  }
}

/** Adds a file from the user's computer, in place of one with its name. Tells whether it could. */
export async function upload(draft: Draft, file: File): Promise<boolean> {
  try {
    const text = await textOf(file);
    const { [file.name]: _, ...others } = draft.state.files;
    const fault = nameFault(file.name, Object.keys(others));
    if (fault) throw new Error(fault);
    if (new Blob([text, ...Object.values(others)]).size > mostInAll)
      throw new Error("An app's files may have 12 MB in all.");
    await draft.change(async (files) => ({ ...files, [file.name]: text }));
    return true;
  } catch (error) {
    toast("danger", `“${file.name}” was not added. ${(error as Error).message}`);
    return false;
  }
}
