def read_feed(url):
    request = urllib.request.Request(url, headers={"User-Agent": "Headrace"})
    with urllib.request.urlopen(request, timeout=60) as response:
        root = ElementTree.parse(response).getroot()
    if root.tag.rpartition("}")[2] not in ("rss", "feed", "RDF"):
        raise ValueError("This is not an RSS or Atom feed.")
    return [entry_of(entry, url) for entry in root.findall(".//{*}item") or root.findall("{*}entry")]


def entry_of(entry, feed_url):
    # Extensions reuse names, as media:title does, so the entry's own namespace comes first.
    own = entry.tag[: entry.tag.rfind("}") + 1]

    def text(*names):
        found = (entry.find(space + name) for space in (own, "{*}") for name in names)
        return next(("".join(element.itertext()).strip() for element in found if element is not None), "")

    pages = (link.get("href") for link in entry.findall("{*}link") if link.get("rel", "alternate") == "alternate")
    link = text("link") or next(filter(None, pages), "")
    summary = text("description", "summary", "content")
    return {
        "id": text("guid", "id") or link or text("title") or summary,
        "title": text("title"),
        "link": link and urllib.parse.urljoin(feed_url, link),
        "published": text("pubDate", "published", "updated", "date"),
        "summary": summary,
    }
