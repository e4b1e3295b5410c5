// As temporal_steps.py, with Temporal's TypeScript SDK.
const { randomUUID } = require("node:crypto");
const { Client, Connection } = require("@temporalio/client");
const { DefaultLogger, NativeConnection, Runtime, Worker } = require("@temporalio/worker");

const fib = (n) => (n < 2 ? n : fib(n - 1) + fib(n - 2));

async function main(address, runs, steps, rounds) {
  Runtime.install({ logger: new DefaultLogger("ERROR") });
  const taskQueue = randomUUID();
  const client = new Client({ connection: await Connection.connect({ address }) });
  const worker = await Worker.create({
    connection: await NativeConnection.connect({ address }),
    taskQueue,
    workflowsPath: require.resolve("./temporal_chain.js"),
    activities: { step: async (total) => total + fib(10) },
  });
  async function chain(length) {
    const total = await client.workflow.execute("chain", {
      taskQueue,
      workflowId: randomUUID(),
      args: [length],
    });
    if (total !== 55 * length) throw new Error(`the chain gave ${total}`);
  }
  const seconds = [];
  await worker.runUntil(async () => {
    await chain(2);
    while (seconds.length < rounds) {
      const began = performance.now();
      await Promise.all(Array.from({ length: runs }, () => chain(steps)));
      seconds.push((performance.now() - began) / 1000);
    }
  });
  console.log(JSON.stringify(seconds));
  process.exit();
}

main(process.argv[2], ...process.argv.slice(3).map(Number));
