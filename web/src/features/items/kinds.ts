import {
  AppWindow,
  CalendarClock,
  FileCode,
  type LucideIcon,
  Network,
  Plug,
  Variable,
  Webhook,
  Workflow,
} from "lucide-react";
import type { Summary } from "@/api/schema";
import { href } from "@/core/route";
import { pages } from "../shell/pages";

export type Kind = Summary["kind"];

/** Each kind's `page` opens an item by its id, and makes one at `new`. */
export const kinds: Record<Kind, { title: string; page: string; icon: LucideIcon }> = {
  pipeline: { title: "Pipeline", page: "pipelines", icon: Workflow },
  script: { title: "Script", page: "scripts", icon: FileCode },
  workflow: { title: "Workflow", page: "workflows", icon: Network },
  app: { title: "App", page: "apps", icon: AppWindow },
  schedule: { title: "Schedule", page: "schedules", icon: CalendarClock },
  trigger: { title: "Webhook", page: "triggers", icon: Webhook },
  resource: { title: "Resource", page: "resources", icon: Plug },
  variable: { title: "Variable", page: "variables", icon: Variable },
};

export function hasEditor(kind: Kind): boolean {
  return kind === "pipeline" || kinds[kind].page in pages;
}

export function itemHref({ kind, id }: Pick<Summary, "kind" | "id">): string {
  return href(hasEditor(kind) ? kinds[kind].page : "item", id);
}

export function folderHref(folder: string): string {
  return folder ? href("items", ...folder.split("/")) : href("items");
}

export type Source = "drafts" | "fork";

/** Opens Compare and deploy; with ids, with only those items chosen. */
export function compareHref(source: Source, ids: string[] = []): string {
  return href("compare", source, ...ids);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}
