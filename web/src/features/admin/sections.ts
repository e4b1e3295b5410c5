import {
  BellRing,
  Boxes,
  Cable,
  FolderLock,
  HardDrive,
  KeyRound,
  Library,
  LogIn,
  type LucideIcon,
  Puzzle,
  ScrollText,
  ShieldCheck,
  Sparkles,
  UserRound,
  Users,
  UsersRound,
} from "lucide-react";
import { type ComponentType, lazy } from "react";
import type { Permission } from "@/core/session";

interface Section {
  title: string;
  icon: LucideIcon;
  needs: Permission;
  View: ComponentType;
}

/** The Settings page's sections, by their part of the address. */
export const sections: Record<string, Section> = {
  account: { title: "Account", icon: UserRound, needs: "account", View: lazy(() => import("./Account")) },
  tokens: { title: "API tokens", icon: KeyRound, needs: "account", View: lazy(() => import("./Tokens")) },
  mcp: { title: "MCP", icon: Cable, needs: "account", View: lazy(() => import("./Mcp")) },

  members: { title: "Members", icon: Users, needs: "administer", View: lazy(() => import("./Members")) },
  groups: { title: "Groups", icon: UsersRound, needs: "administer", View: lazy(() => import("./Groups")) },
  folders: { title: "Folders", icon: FolderLock, needs: "administer", View: lazy(() => import("./Folders")) },
  ai: {
    title: "AI",
    icon: Sparkles,
    needs: "administer",
    View: lazy(async () => ({ default: (await import("./Ai")).WorkspaceAi })),
  },
  hub: { title: "Hub", icon: Library, needs: "administer", View: lazy(() => import("../hub/HubSettings")) },
  plugins: {
    title: "Plugins",
    icon: Puzzle,
    needs: "administer",
    View: lazy(() => import("../plugins/Plugins")),
  },
  notices: {
    title: "Notices",
    icon: BellRing,
    needs: "administer",
    View: lazy(() => import("../triggers/Notices")),
  },
  audit: {
    title: "Audit log",
    icon: ScrollText,
    needs: "administer",
    View: lazy(() => import("./AuditLog")),
  },

  users: { title: "Users", icon: ShieldCheck, needs: "superadminister", View: lazy(() => import("./Users")) },
  workspaces: {
    title: "Workspaces",
    icon: Boxes,
    needs: "superadminister",
    View: lazy(() => import("./Workspaces")),
  },
  mounts: {
    title: "Mounts",
    icon: HardDrive,
    needs: "superadminister",
    View: lazy(() => import("./Mounts")),
  },
  "server-ai": {
    title: "Server’s AI",
    icon: Sparkles,
    needs: "superadminister",
    View: lazy(async () => ({ default: (await import("./Ai")).ServerAi })),
  },
  "sign-in": {
    title: "Single sign-on",
    icon: LogIn,
    needs: "superadminister",
    View: lazy(() => import("./SingleSignOn")),
  },
};
