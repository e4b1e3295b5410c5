"""Time each edit through Flowfile's server and worker, at their defaults: flowfile_loop.py DATA EDITS."""

import csv
import json
import sys
import time

import httpx
from flowfile_sandbox import core_port, home
from flowfile_services import running, wait_for

data, edits = sys.argv[1], int(sys.argv[2])
RUN_SECONDS = 600
FILTER = 3


class Flow:
    def __init__(self):
        self.client = httpx.Client(base_url=f"http://127.0.0.1:{core_port}", timeout=RUN_SECONDS)
        self.client.headers["Authorization"] = "Bearer " + self.post("/auth/token")["access_token"]
        self.id = self.post("/editor/create_flow/", flow_path=f"{home}/loop.yaml")

    def post(self, path, body=None, **query):
        response = self.client.post(path, params=query, json=body)
        if response.is_error:
            sys.exit(f"{path}: {response.text}")
        return response.json()

    def add(self, node, kind, inputs, **settings):
        self.post("/editor/add_node/", flow_id=self.id, node_id=node, node_type=kind)
        for port, source in enumerate(inputs):
            ends = {
                "input_connection": {"node_id": node, "connection_class": f"input-{port}"},
                "output_connection": {"node_id": source, "connection_class": "output-0"},
            }
            self.post("/editor/connect_node/", ends, flow_id=self.id)
        self.set(node, kind, **settings)

    def set(self, node, kind, **settings):
        self.post("/update_settings/", {"flow_id": self.id, "node_id": node, **settings}, node_type=kind)

    def status(self):
        return self.client.get("/flow/run_status/", params={"flow_id": self.id}).json()

    def run(self):
        before = self.status()["end_time"]
        self.post("/flow/run/", flow_id=self.id)

        def finished():
            status = self.status()
            return not status["is_running"] and status["end_time"] not in (None, before) and status

        status = wait_for(finished, RUN_SECONDS, 0.01)
        if not status["success"]:
            sys.exit(f"the run failed: {status}")


def reader(name):
    return {"path": f"{data}/{name}", "name": name, "file_type": "csv", "table_settings": {"file_type": "csv"}}


def more_than(least):
    return {"mode": "advanced", "advanced_filter": f"[quantity] > {least}"}


def build():
    flow = Flow()
    flow.add(1, "read", [], received_file=reader("orders.csv"))
    flow.add(2, "read", [], received_file=reader("customers.csv"))
    flow.add(FILTER, "filter", [1], filter_input=more_than(0))
    keys = [{"left_col": "customer_id", "right_col": "customer_id"}]
    sides = {"left_select": {"renames": []}, "right_select": {"renames": []}}
    flow.add(4, "join", [FILTER, 2], join_input={"join_mapping": keys, "how": "inner", **sides})
    columns = [{"old_name": "city", "agg": "groupby"}, {"old_name": "amount", "agg": "sum", "new_name": "total"}]
    flow.add(5, "group_by", [4], groupby_input={"agg_cols": columns})
    # In its default mode Flowfile computes only what an output needs.
    output = {"name": "totals.csv", "directory": home, "file_type": "csv", "table_settings": {"file_type": "csv"}}
    flow.add(6, "output", [5], output_settings=output)
    return flow


def timed(flow, least):
    began = time.perf_counter()
    flow.set(FILTER, "filter", filter_input=more_than(least))
    flow.run()
    with open(f"{home}/totals.csv", newline="") as file:
        totals = {row["city"]: float(row["total"]) for row in csv.DictReader(file)}
    seconds = time.perf_counter() - began
    time.sleep(1)
    return {"seconds": seconds, "totals": totals}


with running():
    flow = build()
    print(json.dumps([timed(flow, least) for least in range(edits + 1)]))
