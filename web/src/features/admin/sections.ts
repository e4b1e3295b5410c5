import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { Permission } from "@/core/session";

interface Section {
  title: string;
  icon: LucideIcon;
  needs: Permission;
  View: ComponentType;
}

/** The Settings page's sections, by their part of the address. */
export const sections: Record<string, Section> = {};
