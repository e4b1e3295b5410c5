import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { formatNumber } from "@/core/format";
import { glimpse, membersOf, toJson } from "./json";
import { typeOf } from "./table";
import styles from "./Values.module.css";

const page = 100;
const longestText = 2000;

/** The members of a list or an object. Small ones near the top start open. */
export function ValueTree({ value, depth = 0 }: { value: unknown; depth?: number }) {
  const members = membersOf(value);
  const [shown, show] = useState(page);
  return (
    <ul className={styles.tree}>
      {members.slice(0, shown).map(([name, member]) => (
        <Member
          key={name}
          name={name}
          value={member}
          depth={depth}
          opens={depth < 2 && members.length <= 10}
        />
      ))}
      {members.length > shown && (
        <li>
          <button type="button" className={styles.more} onClick={() => show(shown * 2)}>
            {formatNumber(members.length - shown)} more…
          </button>
        </li>
      )}
    </ul>
  );
}

function Member({
  name,
  value,
  depth,
  opens,
}: {
  name: string;
  value: unknown;
  depth: number;
  opens: boolean;
}) {
  const count = membersOf(value).length;
  const [open, setOpen] = useState(opens && count <= 10);
  if (count === 0) {
    const text = toJson(value);
    return (
      <li className={styles.leaf}>
        <span className="muted">{name}:</span>{" "}
        <span data-type={typeOf(value)}>
          {text.length > longestText ? `${text.slice(0, longestText)}…` : text}
        </span>
      </li>
    );
  }
  return (
    <li>
      <button type="button" className={styles.branch} aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        <span className="muted">{name}:</span>{" "}
        {(!open || Array.isArray(value)) && <span className="truncate">{glimpse(value)}</span>}
      </button>
      {open && <ValueTree value={value} depth={depth + 1} />}
    </li>
  );
}
