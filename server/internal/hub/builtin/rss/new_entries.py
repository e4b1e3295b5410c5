# Check an RSS or Atom feed for new entries
# Returns a list of {id, title, link, published, summary}: those that no earlier run has returned.
# keywords: news blog articles poll trigger watch
# kind: trigger

import json
import os
import urllib.error
import urllib.parse
import urllib.request
from xml.etree import ElementTree


def main(url: str):
    return unseen(read_feed(url), "id")


# include: feed.py


# include: unseen.py
