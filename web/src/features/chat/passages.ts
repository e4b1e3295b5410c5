interface Passage {
  role: string;
  text: string;
}

/** The members in which the protocols keep what a model reads, and those that hold the system prompt. */
const textMembers = ["content", "text", "instructions", "system", "grammar"];
const roles: Record<string, string | undefined> = {
  instructions: "system",
  system: "system",
  systemInstruction: "system",
  grammar: "grammar",
};

/** The texts in a request's JSON, in order, each with the role of the message that holds it. */
export function passagesOf(value: unknown, role = "", member = ""): Passage[] {
  if (typeof value === "string") return role && textMembers.includes(member) ? [{ role, text: value }] : [];
  if (typeof value !== "object" || value === null) return [];
  const own = "role" in value && role === "" ? String(value.role) : role;
  return Object.entries(value).flatMap(([name, inner]) => passagesOf(inner, own || roles[name], name));
}
