"""Print how long Flowfile takes to answer, on its second start, and its memory when idle."""

import subprocess
import time

from flowfile_services import running

for _ in range(2):
    began = time.perf_counter()
    with running() as services:
        seconds = time.perf_counter() - began
        time.sleep(3)
        sizes = subprocess.check_output(["ps", "-o", "rss=", "-p", ",".join(str(service.pid) for service in services)])
print(f"ready in {seconds:.1f}s, {sum(map(int, sizes.split())) * 1024 // 10**6} MB resident")
