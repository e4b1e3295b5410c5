"""Flowfile's server and worker, at their defaults."""

import contextlib
import subprocess
import sys
import time

import httpx
from flowfile_sandbox import core_port, home, worker_port

READY_SECONDS = 180


def start(module, *args):
    log = open(f"{home}/{module}.log", "w")
    return subprocess.Popen([sys.executable, "-m", module, "--host", "127.0.0.1", *args], stdout=log, stderr=log, cwd=home)


def wait_for(condition, seconds, pause):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            sys.exit("Flowfile did not answer in time")
        time.sleep(pause)
    return result


def listens(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/docs")
    except httpx.TransportError:
        return None


@contextlib.contextmanager
def running():
    services = [
        start("flowfile_core.main", "--port", core_port, "--worker-port", worker_port),
        start("flowfile_worker.main", "--port", worker_port, "--core-host", "127.0.0.1", "--core-port", core_port),
    ]
    try:
        wait_for(lambda: listens(core_port) and listens(worker_port), READY_SECONDS, 0.1)
        yield services
    finally:
        for service in services:
            service.terminate()
            service.wait()
