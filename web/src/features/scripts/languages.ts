import { queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";

/** The languages of scripts, each with its starter and with what the server lacks to run it. */
export const languagesQuery = queryOptions({
  queryKey: ["script languages"],
  queryFn: async () => (await unwrap(api.GET("/api/scripts/languages"))).languages,
});

export type Purpose = "failure" | "preprocessor" | "trigger";

/** The code that a workflow's special steps start with, by language. */
export const handlerStarters: Record<Purpose, Record<string, string>> = {
  failure: {
    bun: `export async function main(error: any) {
  console.log("Step", error.step_id, "failed:", error.message);
  // With recover: true, the run counts as a success.
  return { message: error.message, recover: false };
}
`,
    python3: `def main(error: dict):
    print("Step", error.get("step_id"), "failed:", error["message"])
    # With "recover": True, the run counts as a success.
    return {"message": error["message"], "recover": False}
`,
  },
  preprocessor: {
    bun: `// What this returns becomes the workflow's inputs.
export async function preprocessor(event: any) {
  return event.body;
}
`,
    python3: `# What this returns becomes the workflow's inputs.
def preprocessor(event: dict):
    return event["body"]
`,
  },
  trigger: {
    bun: `import { getState, setState } from "windmill-client";

// Returns what is new since the last run. Put the workflow on a schedule.
export async function main() {
  const last = (await getState()) ?? 0;
  const items = [{ id: last + 1 }]; // Fetch those after the last one here.
  await setState(items.at(-1)?.id ?? last);
  return items;
}
`,
    python3: `import wmill


# Returns what is new since the last run. Put the workflow on a schedule.
def main():
    last = wmill.get_state() or 0
    items = [{"id": last + 1}]  # Fetch those after the last one here.
    wmill.set_state(items[-1]["id"] if items else last)
    return items
`,
  },
};
