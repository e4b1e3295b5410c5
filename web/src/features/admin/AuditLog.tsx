import { Bot, GitFork, KeyRound, Plug, ScrollText, SquareCode, Timer } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { AuditEntry } from "@/api/schema";
import { useMay } from "@/core/session";
import { useSettled } from "@/core/useSettled";
import { TextField } from "@/ui/Field";
import { Segmented } from "@/ui/Segmented";
import { Select } from "@/ui/Select";
import { Badge } from "@/ui/Status";
import { ListTable, When } from "./ListTable";
import { usePaged } from "./paged";
import { Section } from "./Section";
import styles from "./Section.module.css";

const ways = {
  copilot: { label: "Copilot", icon: Bot },
  mcp: { label: "MCP", icon: Plug },
  trigger: { label: "Trigger", icon: Timer },
  script: { label: "Script", icon: SquareCode },
};
const wayOptions = [
  { id: "any", label: "Any way" },
  ...Object.entries(ways).map(([id, { label }]) => ({ id, label })),
];
const logs = { "/api/audit": "This workspace", "/api/server/audit": "The server" };

/** The instant at which a day starts here, or some days after it. */
function startOf(day: string, later = 0): string | undefined {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + later);
  return start.toJSON() ?? undefined;
}

export default function AuditLog() {
  const [log, setLog] = useState<keyof typeof logs>("/api/audit");
  const [typed, setTyped] = useState({ search: "", user: "", via: "any", from: "", to: "" });
  const { search, user, via, from, to } = useSettled(typed, 250);
  const filters = {
    search,
    user: user.trim(),
    via: via === "any" ? undefined : (via as AuditEntry["via"]),
    since: startOf(from),
    until: startOf(to, 1),
  };
  const entries = usePaged(
    [log, filters],
    (cursor) => unwrap(api.GET(log, { params: { query: { ...filters, cursor } } })),
    (page) => page.entries,
  );
  const bind = (name: keyof typeof typed) => ({
    value: typed[name],
    onChange: (value: string) => setTyped({ ...typed, [name]: value }),
  });
  return (
    <Section
      title="Audit log"
      lead="Who changed, deployed, ran or approved what. An entry is kept for a year, and a log holds at most a million."
      actions={
        useMay("superadminister") && <Segmented label="Log" options={logs} value={log} onChange={setLog} />
      }
    >
      <div className={styles.fields}>
        <TextField label="Search" type="search" placeholder="Action or target" {...bind("search")} />
        <TextField label="User" {...bind("user")} />
        <Select label="Through" options={wayOptions} {...bind("via")} />
        <TextField label="From" type="date" {...bind("from")} />
        <TextField label="To" type="date" {...bind("to")} />
      </div>
      <ListTable
        label="Audit log"
        listing={entries}
        keyOf={({ id }) => id}
        columns={{
          when: ({ time }) => <When time={time} to="second" />,
          who: (entry) => <Actor entry={entry} />,
          action: ({ action }) => action,
          target: ({ target, fork }) => (
            <>
              {target}{" "}
              {fork && (
                <Badge tone="neutral" icon={GitFork}>
                  {fork}
                </Badge>
              )}
            </>
          ),
        }}
        empty={{ icon: ScrollText, title: "No entries", text: "Nothing that was done passes these filters." }}
      />
    </Section>
  );
}

function Actor({ entry: { user, via, token } }: { entry: AuditEntry }) {
  const way = via ? ways[via] : token && { label: "Token", icon: KeyRound };
  return (
    <div className={styles.row}>
      {user ? <strong>{user}</strong> : <span className="muted">The server</span>}
      {way && (
        <Badge tone={via === "copilot" ? "accent" : "neutral"} icon={way.icon}>
          {way.label}
        </Badge>
      )}
    </div>
  );
}
