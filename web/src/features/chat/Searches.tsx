import { Globe, Search as SearchIcon } from "lucide-react";
import { useState } from "react";
import { apiUrl } from "@/api/client";
import type { Source, Turn } from "@/api/schema";
import { formatCount } from "@/core/format";
import { Disclosure } from "@/ui/Disclosure";
import { Spinner } from "@/ui/Status";
import styles from "./Searches.module.css";

const mostStacked = 4;

/** A turn's web searches: the query as the model writes it, and then what each found. */
export function Searches({ turn, isOpen }: { turn: Turn; isOpen?: boolean }) {
  const { searches = [], searching } = turn;
  const queries = new Set(searches.flatMap((search) => search.queries ?? []));
  // A page may be found without its title, and cited with it later.
  const titles = new Map<string, string | undefined>();
  for (const { url, title } of searches.flatMap((search) => search.sources ?? [])) {
    titles.set(url, title || titles.get(url));
  }
  const title = (
    <>
      {searching ? "Searching the web" : "Searched the web"}
      {titles.size > 0 && ` · ${formatCount(titles.size, "source")}`}
      <span className={styles.stack}>
        {[...titles.keys()].slice(0, mostStacked).map((url) => (
          <SiteIcon key={url} turn={turn} url={url} />
        ))}
      </span>
    </>
  );
  return (
    <section className={styles.card} aria-label="Web search">
      <Disclosure title={title} defaultExpanded={isOpen}>
        <ul className={styles.sources}>
          {[...queries].map((query) => (
            <li key={query}>
              <SearchIcon /> <q>{query}</q>
            </li>
          ))}
          {searching && (
            <li>
              <Spinner /> <q>{searching}</q>
            </li>
          )}
          {[...titles].map(([url, title]) => (
            <li key={url}>
              <SiteIcon turn={turn} url={url} /> <SourceLink url={url} title={title} />
            </li>
          ))}
        </ul>
      </Disclosure>
    </section>
  );
}

/** The server fetches it, so that the site learns nothing of the reader. */
function SiteIcon({ turn: { chat, id }, url }: { turn: Turn; url: string }) {
  const [loaded, setLoaded] = useState(false);
  return (
    <span className={styles.icon}>
      {!loaded && <Globe />}
      <img
        src={apiUrl(`chats/${chat}/turns/${id}/icon`, { source: url })}
        alt=""
        hidden={!loaded}
        onLoad={() => setLoaded(true)}
      />
    </span>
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
