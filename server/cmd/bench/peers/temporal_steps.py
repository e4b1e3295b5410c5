"""Runs chains of fib(10) activities on Temporal, and prints each round's seconds.

Arguments: the server's address, concurrent runs, steps in each, rounds.
"""

import asyncio
import json
import sys
import time
import uuid
from datetime import timedelta

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.worker import UnsandboxedWorkflowRunner, Worker


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


@activity.defn
async def step(total: int) -> int:
    return total + fib(10)


@workflow.defn
class Chain:
    @workflow.run
    async def run(self, steps: int) -> int:
        total = 0
        for _ in range(steps):
            total = await workflow.execute_activity(step, total, start_to_close_timeout=timedelta(minutes=1))
        return total


async def main(address, runs, steps, rounds):
    client, queue = await Client.connect(address), str(uuid.uuid4())

    async def chain(length):
        total = await client.execute_workflow(Chain.run, length, id=str(uuid.uuid4()), task_queue=queue)
        assert total == 55 * length

    async with Worker(client, task_queue=queue, workflows=[Chain], activities=[step], workflow_runner=UnsandboxedWorkflowRunner()):
        await chain(2)
        seconds = []
        for _ in range(rounds):
            began = time.perf_counter()
            await asyncio.gather(*(chain(steps) for _ in range(runs)))
            seconds.append(time.perf_counter() - began)
    print(json.dumps(seconds))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], *map(int, sys.argv[2:])))
