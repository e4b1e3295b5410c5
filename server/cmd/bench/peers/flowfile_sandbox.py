"""Keep Flowfile to loopback and to a home folder of its own. Import this before Flowfile."""

import os
import socket
import tempfile


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


home = tempfile.mkdtemp(prefix="flowfile-", dir=os.getcwd())
core_port, worker_port = free_port(), free_port()
kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
os.environ.clear()
os.environ.update(
    kept,
    HOME=home,
    USERPROFILE=home,
    TMPDIR=home,
    FLOWFILE_STORAGE_DIR=home,
    FLOWFILE_TELEMETRY="0",
    # Left alone, it looks for Docker and listens on every interface.
    FLOWFILE_KERNEL_WARMUP="0",
    DOCKER_HOST=f"unix://{home}/no-docker",
    CORE_HOST="127.0.0.1",
    CORE_PORT=core_port,
    WORKER_HOST="127.0.0.1",
    FLOWFILE_WORKER_PORT=worker_port,
    AWS_EC2_METADATA_DISABLED="true",
    LITELLM_LOCAL_MODEL_COST_MAP="True",
)
