export interface Searchable {
  title: string;
  detail?: string;
  /** Other words for it. */
  keywords?: string[];
}

/** Returns the items that hold every word of the query, those named by it first. */
export function search<T extends Searchable>(items: T[], query: string): T[] {
  const phrase = query.trim().toLowerCase();
  const words = phrase.split(/\s+/);
  const rank = ({ title, detail = "", keywords = [] }: T) => {
    const name = title.toLowerCase();
    const aliases = keywords.map((keyword) => keyword.toLowerCase());
    const holdsAll = (...texts: string[]) => words.every((word) => texts.some((text) => text.includes(word)));
    return [
      name === phrase,
      aliases.includes(phrase),
      name.startsWith(phrase),
      holdsAll(name),
      holdsAll(name, ...aliases),
      holdsAll(name, ...aliases, detail.toLowerCase()),
    ].indexOf(true);
  };
  return items
    .map((item) => ({ item, rank: rank(item) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
