import createClient from "openapi-fetch";
import type { paths } from "./schema";

/** The page's own folder, so that the API is found behind a proxy at a sub-path too. */
export const baseUrl = new URL(".", document.baseURI).href;

export const api = createClient<paths>({ baseUrl });
