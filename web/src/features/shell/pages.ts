import {
  Activity,
  BookOpen,
  CalendarClock,
  Inbox,
  LayoutList,
  type LucideIcon,
  MessagesSquare,
  Plug,
  Rocket,
  Settings,
} from "lucide-react";
import { type ComponentType, lazy } from "react";
import type { Permission } from "@/core/session";
import { WaitingCount } from "../chats/WaitingCount";
import { InboxCount } from "../inbox/InboxCount";

interface PageEntry {
  title: string;
  /** A page with an icon has a link in the sidebar. */
  icon?: LucideIcon;
  /** The page whose link stands for this one. */
  under?: string;
  needs?: Permission;
  /** Goes at the end of that link. */
  Count?: ComponentType;
  /** Goes under the links while the page is open. */
  Aside?: ComponentType;
  View: ComponentType;
}

const ResourcesPage = lazy(() => import("../resources/ResourcesPage"));
const TriggersPage = lazy(() => import("../triggers/TriggersPage"));

/** Each page by the first part of its address. It reads the rest with `useRoute`. */
export const pages: Record<string, PageEntry> = {
  items: { title: "Items", icon: LayoutList, View: lazy(() => import("../items/ItemsPage")) },
  chats: {
    title: "Chats",
    icon: MessagesSquare,
    needs: "edit",
    Count: WaitingCount,
    Aside: lazy(() => import("../chats/RecentChats")),
    View: lazy(() => import("../chats/ChatsPage")),
  },
  item: { title: "Item", View: lazy(() => import("../items/ItemView")) },
  scripts: { title: "Script", View: lazy(() => import("../scripts/ScriptPage")) },
  workflows: { title: "Workflow", View: lazy(() => import("../workflows/WorkflowPage")) },
  apps: { title: "App", View: lazy(() => import("../apps/AppPage")) },
  runs: { title: "Runs", icon: Activity, View: lazy(() => import("../runs/RunsPage")) },
  inbox: { title: "Inbox", icon: Inbox, Count: InboxCount, View: lazy(() => import("../inbox/InboxPage")) },
  schedules: { title: "Schedules", icon: CalendarClock, View: TriggersPage },
  triggers: { title: "Webhooks", under: "schedules", View: TriggersPage },
  trash: { title: "Trash", under: "items", needs: "edit", View: lazy(() => import("../items/TrashPage")) },
  compare: {
    title: "Compare and deploy",
    icon: Rocket,
    needs: "edit",
    View: lazy(() => import("../deploy/ComparePage")),
  },
  forks: { title: "Forks", under: "items", View: lazy(() => import("../deploy/ForksPage")) },
  resources: { title: "Resources", icon: Plug, View: ResourcesPage },
  variables: { title: "Variables", under: "resources", View: ResourcesPage },
  files: { title: "Files", View: lazy(() => import("../files/FilesPage")) },
  templates: { title: "Templates", needs: "edit", View: lazy(() => import("../templates/TemplatesPage")) },
  manual: { title: "Manual", icon: BookOpen, View: lazy(() => import("../manual/ManualPage")) },
  settings: { title: "Settings", icon: Settings, View: lazy(() => import("../admin/SettingsPage")) },
};
