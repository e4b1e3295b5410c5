// Post a message to Slack
// Uses an incoming webhook; keep its address in a secret variable. Returns {sent}.
// keywords: chat channel notify notification alert webhook

export async function main(webhook_url: string, text: string) {
  // Slack reads what is between angle brackets as a link or a mention.
  const plain = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const response = await fetch(webhook_url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ text: plain }),
    redirect: "manual",
    signal: AbortSignal.timeout(30_000),
  });
  if (!response.ok) throw new Error(`Slack answered ${response.status}: ${await response.text()}`);
  return { sent: true };
}
