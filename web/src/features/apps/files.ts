import type { Availability } from "@/api/schema";
import type { Files } from "@/core/draft/files";

export const settingsFile = "raw_app.yaml";
export const packageFile = "package.json";
export const clientFile = "wmill.ts";
export const backendFolder = "backend/";

export const backendOf = (files: Files): Files =>
  Object.fromEntries(Object.entries(files).filter(([name]) => name.startsWith(backendFolder)));

/** Headrace writes these, so they are only shown. */
export const isGenerated = (name: string) => name === clientFile || name.endsWith(".lock");

/** A picture or a font, as in server/internal/apps/pictures.go. The app holds it as a data: address. */
export const isBinary = (name: string) => /\.(png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|eot)$/i.test(name);

/** A file that no model is shown, as in server/internal/author/app_data.go. */
export const holdsData = (name: string) =>
  /\.([ctp]sv|tab|\w*json|jsonl)$/i.test(name) && name !== packageFile && name !== "tsconfig.json";

/** The language of a runnable's code. */
export function scriptLanguageOf(name: string, languages: Availability[]): Availability | undefined {
  return name.startsWith(backendFolder)
    ? languages.find(({ extension }) => name.endsWith(`.${extension}`))
    : undefined;
}

const grammars: Record<string, string> = {
  tsx: "tsx",
  jsx: "tsx",
  js: "tsx",
  ts: "bun",
  css: "css",
  json: "json",
  yaml: "yaml",
};

export const grammarOf = (name: string) => grammars[name.split(".").at(-1) ?? ""] ?? "text";

const byName = new Intl.Collator(undefined, { numeric: true });

export interface Entry {
  /** A folder's ends in a slash. */
  path: string;
  name: string;
  children?: Entry[];
}

/** Folders come after the files beside them, so that the app's own code heads the list. */
export function treeOf(paths: string[], folder = ""): Entry[] {
  const names = new Set(
    paths.flatMap((path) => (path.startsWith(folder) && /^[^/]*\/?/.exec(path.slice(folder.length))) || []),
  );
  const rank = (name: string) =>
    name.endsWith("/") ? 1 : [settingsFile, packageFile].includes(name) || isGenerated(name) ? 2 : 0;
  return [...names]
    .sort((a, b) => rank(a) - rank(b) || byName.compare(a, b))
    .map((name) => ({
      path: folder + name,
      name: name.replace("/", ""),
      children: name.endsWith("/") ? treeOf(paths, folder + name) : undefined,
    }));
}

/** The files of a folder, or the one at a path. */
export const within = (path: string) => (name: string) =>
  path.endsWith("/") ? name.startsWith(path) : name === path;

/** Why a file cannot have a name, if it cannot. The server would refuse the whole draft for it. */
export function nameFault(name: string, others: string[]): string | undefined {
  if (!name.split("/").every((part) => /^[^.\s\\][^\\]*$/.test(part)) || name.length > 200)
    return "Give a name such as Chart.tsx or parts/Chart.tsx.";
  const folded = `${name.toLowerCase()}/`;
  const clash = [...others, clientFile].find((other) => {
    const taken = `${other.toLowerCase()}/`;
    return taken.startsWith(folded) || folded.startsWith(taken);
  });
  return clash && `${clash} is in the way.`;
}
