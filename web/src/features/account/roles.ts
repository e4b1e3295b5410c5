import type { Member } from "@/api/schema";

export type Role = Member["role"];

export const roles: Record<Role, { label: string; can: string }> = {
  operator: { label: "Operator", can: "Operators view and run what is deployed." },
  developer: { label: "Developer", can: "Developers build, deploy and run." },
  admin: { label: "Admin", can: "Admins build and run, and manage members and settings." },
};

export const roleOptions = Object.entries(roles).map(([id, { label }]) => ({ id, label }));
