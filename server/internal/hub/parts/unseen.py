def unseen(items, key):
    """Returns the items that no earlier run has returned. Their keys are the step's state."""
    api = f"{os.environ['BASE_INTERNAL_URL']}/api/w/{os.environ['WM_WORKSPACE']}/resources"
    path = os.environ["WM_STATE_PATH"]
    headers = {"Authorization": f"Bearer {os.environ['WM_TOKEN']}", "Content-Type": "application/json"}
    server = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        seen = dict.fromkeys(json.load(server.open(urllib.request.Request(f"{api}/get_value_interpolated/{path}", headers=headers))))
    except urllib.error.HTTPError as error:
        if error.code != 404:
            raise
        seen = {}
    current = {str(item[key]): item for item in items}
    gone = [name for name in seen if name not in current][-10_000:]
    state = json.dumps({"value": gone + list(current)}).encode()
    server.open(urllib.request.Request(f"{api}/update_value/{path}", state, headers))
    return [item for name, item in current.items() if name not in seen]
