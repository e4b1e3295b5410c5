import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { BookX, SearchX } from "lucide-react";
import { useDeferredValue, useEffect, useRef, useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Passage } from "@/api/schema";
import { href, useRoute } from "@/core/route";
import { TextField } from "@/ui/Field";
import { NavList } from "@/ui/NavList";
import { Page } from "@/ui/Page";
import { Empty, Loading, Notice } from "@/ui/Status";
import { Prose } from "../prose/Prose";
import styles from "./Manual.module.css";

const firstPage = "editor";

export default function ManualPage() {
  const [page = firstPage, section] = useRoute("manual") ?? [];
  const [typed, setTyped] = useState("");
  const query = useDeferredValue(typed.trim());
  const { data: contents, error } = useQuery({
    queryKey: ["manual", "search", query],
    queryFn: () => unwrap(api.GET("/api/manual", { params: { query: { query } } })),
    placeholderData: keepPreviousData,
  });
  const endSearch = () => setTyped("");
  return (
    <Page
      title="Manual"
      actions={
        <TextField inline label="Search" type="search" maxLength={200} value={typed} onChange={setTyped} />
      }
    >
      <div className={styles.columns}>
        <div className={styles.contents}>
          {error && <Notice tone="danger">{error.message}</Notice>}
          <NavList label="Pages of the manual">
            {contents?.pages.map(({ title, link }) => (
              <a
                key={link}
                href={link}
                aria-current={link === href("manual", page) ? "page" : undefined}
                onClick={endSearch}
              >
                <span className="truncate">{title}</span>
              </a>
            ))}
          </NavList>
        </div>
        {query ? (
          <Found passages={contents?.passages ?? []} onOpen={endSearch} />
        ) : (
          <Chapter key={page} page={page} section={section} />
        )}
      </div>
    </Page>
  );
}

function Chapter({ page, section }: { page: string; section?: string }) {
  const { data: chapter, error } = useQuery({
    queryKey: ["manual", "page", page],
    queryFn: () => unwrap(api.GET("/api/manual/{page}", { params: { path: { page } } })),
  });
  const article = useRef<HTMLElement>(null);
  useEffect(() => {
    if (chapter) article.current?.querySelector(section ? `#${CSS.escape(section)}` : "h1")?.scrollIntoView();
  }, [chapter, section]);

  if (error) return <Empty icon={BookX} tone="danger" title={error.message} />;
  if (!chapter) return <Loading>Loading…</Loading>;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <article ref={article} className={styles.article} aria-label={chapter.title} tabIndex={0}>
        <Prose html={chapter.html} />
      </article>
      <div className={styles.outline}>
        <NavList label="On this page">
          {chapter.sections.map(({ title, link }) => (
            <a
              key={link}
              href={link}
              aria-current={link.endsWith(`/${page}/${section}`) ? "location" : undefined}
            >
              <span className="truncate">{title}</span>
            </a>
          ))}
        </NavList>
      </div>
    </>
  );
}

/** A passage is Markdown, of which a line or two without its marks is enough to choose by. */
const gist = (text: string) => text.replace(/\]\([^)]*\)|-{3,}|[[`*|]/g, " ").replace(/ +([,.])/g, "$1");

function Found({ passages, onOpen }: { passages: Passage[]; onOpen(): void }) {
  if (passages.length === 0) {
    return (
      <Empty icon={SearchX} title="Nothing matches">
        Try other words, written out in full.
      </Empty>
    );
  }
  return (
    <ul className={styles.found} aria-label="Search results">
      {passages.map(({ title, link, text }) => (
        <li key={link}>
          <a href={link} onClick={onOpen}>
            {title}
          </a>
          <p>{gist(text)}</p>
        </li>
      ))}
    </ul>
  );
}
