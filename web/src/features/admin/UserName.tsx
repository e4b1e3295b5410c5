import { Ban, ShieldCheck } from "lucide-react";
import type { User } from "@/api/schema";
import { Badge } from "@/ui/Status";
import styles from "./Section.module.css";

export function UserName({ user }: { user: User }) {
  return (
    <div className={styles.row}>
      <strong>{user.name}</strong>
      {user.email && <span className="muted truncate">{user.email}</span>}
      {user.superadmin && (
        <Badge tone="accent" icon={ShieldCheck}>
          Superadmin
        </Badge>
      )}
      {user.disabled && (
        <Badge tone="danger" icon={Ban}>
          Disabled
        </Badge>
      )}
    </div>
  );
}
