import { Globe, Search as SearchIcon } from "lucide-react";
import type { Search, Source, Turn } from "@/api/schema";
import { formatCount } from "@/core/format";
import { Disclosure } from "@/ui/Disclosure";
import { Notice } from "@/ui/Status";
import styles from "./Chat.module.css";

/** What the model did on the way to its reply. */
export function Workings({ turn: { notices, reasoning, searches } }: { turn: Turn }) {
  return (
    <>
      {[...new Set(notices)].map((notice) => (
        <Notice key={notice} tone="warning">
          {notice}
        </Notice>
      ))}
      {reasoning?.trim() && (
        <Disclosure title="Thinking">
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
          <section className={styles.thoughts} aria-label="The model’s thinking" tabIndex={0}>
            {reasoning.trim()}
          </section>
        </Disclosure>
      )}
      {searches && <Searches searches={searches} />}
    </>
  );
}

function Searches({ searches }: { searches: Search[] }) {
  const queries = new Set(searches.flatMap((search) => search.queries ?? []));
  // A page may be found without its title, and cited with it later.
  const titles = new Map<string, string | undefined>();
  for (const { url, title } of searches.flatMap((search) => search.sources ?? [])) {
    titles.set(url, title || titles.get(url));
  }
  return (
    <Disclosure title={`Searched the web${titles.size ? ` · ${formatCount(titles.size, "source")}` : ""}`}>
      <ul className={styles.sources}>
        {[...queries].map((query) => (
          <li key={query}>
            <SearchIcon /> <q>{query}</q>
          </li>
        ))}
        {[...titles].map(([url, title]) => (
          <li key={url}>
            <Globe /> <SourceLink url={url} title={title} />
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}

/** Only a web address is a link, and its host is shown, since the title is the page's own word. */
function SourceLink({ url, title }: Source) {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    return <span className="truncate">{title || url}</span>;
  return (
    <>
      <a className="truncate" href={url} title={url} target="_blank" rel="noreferrer">
        {title || url}
      </a>
      <small className="truncate">{new URL(url).host}</small>
    </>
  );
}
