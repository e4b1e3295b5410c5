const longest = 60;

/** A call's text arguments, such as a file, a query or an endpoint, which in its whole input may be far down. */
export function gistOf(input: string): string {
  try {
    return Object.values(JSON.parse(input))
      .filter((value) => typeof value === "string")
      .slice(0, 3)
      .map((text) => (text.length > longest ? `${text.slice(0, longest)}…` : text))
      .join(" · ");
  } catch {
    return "";
  }
}
