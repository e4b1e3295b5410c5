# Check a JSON API for new items
# Returns the list of items that no earlier run has returned, told apart by id_field. list_path, such
# as "data.items", leads to the list in the answer.
# keywords: http https url rest endpoint poll trigger watch
# kind: trigger

import json
import os
import urllib.error
import urllib.request


def main(url: str, id_field: str = "id", list_path: str = "", token: str = ""):
    request = urllib.request.Request(url, headers={"Accept": "application/json"})
    if token:
        request.add_unredirected_header("Authorization", f"Bearer {token}")
    with urllib.request.urlopen(request, timeout=60) as response:
        items = json.load(response)
    for name in filter(None, list_path.split(".")):
        items = items[name]
    if not isinstance(items, list):
        raise ValueError("The answer is not a list. Set list_path to the member that is.")
    return unseen(items, id_field)


# include: unseen.py
