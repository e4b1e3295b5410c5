import type { RunTrigger } from "@/api/schema";
import { href } from "@/core/route";

export const runHref = (id: string) => href("runs", id);

/** An id without its leading zeros. */
export const runName = (id: string) => `#${id.replace(/^0+/, "")}`;

export function RunLink({ id }: { id: string }) {
  return (
    <a className="link" href={runHref(id)}>
      {runName(id)}
    </a>
  );
}

export const causes: Record<RunTrigger["type"], string> = {
  manual: "By hand",
  schedule: "Schedule",
  webhook: "Webhook",
  run: "Another run",
  notice: "Notice",
  app: "App",
};

const helpers = { mcp: "MCP", copilot: "Copilot" };

/** What started a run, with a link to its schedule or webhook. */
export function Cause({ trigger: { type, via, item, path, viewer } }: { trigger: RunTrigger }) {
  if (item && type === "app") {
    return (
      <a className="link" title={path} href={href("apps", item)}>
        App, for {viewer ?? "a visitor"}
      </a>
    );
  }
  if (item && (type === "schedule" || type === "webhook")) {
    return (
      <a className="link" title={path} href={href(type === "schedule" ? "schedules" : "triggers", item)}>
        {causes[type]}
      </a>
    );
  }
  return type === "manual" && (via === "mcp" || via === "copilot") ? helpers[via] : causes[type];
}

export function versionOf(run: { source: string; release?: number; trigger?: RunTrigger }): string {
  const { source, release, trigger } = run;
  if (source === "unsaved" && trigger?.type === "app") return "Inline";
  if (source === "release") return release ? `v${release}` : "";
  return source === "draft" ? "Draft" : "Test";
}
