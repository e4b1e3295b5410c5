// Check that a website is up
// Returns {url, up, status, milliseconds, problem}. A site that is down does not fail the step.
// keywords: http url site uptime health monitor ping down

export async function main(url: string, seconds: number = 10) {
  const address = new URL(url);
  const started = Date.now();
  try {
    const { ok, status, body } = await fetch(address, { signal: AbortSignal.timeout(seconds * 1000) });
    await body?.cancel();
    return { url, up: ok, status, milliseconds: Date.now() - started, problem: ok ? "" : `HTTP ${status}` };
  } catch (error) {
    return { url, up: false, status: 0, milliseconds: Date.now() - started, problem: String(error) };
  }
}
