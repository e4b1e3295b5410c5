import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { asBody } from "../files/uploads";

/** Sends a picture ahead of its message, which then only names it. */
export function uploadPicture(picture: Blob, name: string) {
  return unwrap(api.POST("/api/copilot/pictures", { params: { query: { name } }, ...asBody(picture) }));
}
