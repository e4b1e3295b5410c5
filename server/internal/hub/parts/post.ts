// A loop soon meets a webhook's rate limit, so this waits as long as it is told to.
async function post(service: string, address: string | URL, message: object) {
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(address, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(message),
      redirect: "manual",
      signal: AbortSignal.timeout(30_000),
    });
    const answer = await response.text();
    if (response.ok) return;
    const seconds = Number(response.headers.get("Retry-After") ?? attempt);
    if (response.status !== 429 || attempt === 5 || !(seconds <= 60)) throw new Error(`${service} answered ${response.status}: ${answer}`);
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}
