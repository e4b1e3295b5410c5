# Read an RSS or Atom feed
# Returns a list of {id, title, link, published, summary}.
# keywords: news blog articles entries headlines

import urllib.parse
import urllib.request
from xml.etree import ElementTree


def main(url: str, limit: int = 50):
    return read_feed(url)[:limit]


# include: feed.py
