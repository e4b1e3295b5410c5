// Post a message to Slack
// Uses an incoming webhook; keep its address in a secret variable. Returns {sent}.
// keywords: chat channel notify notification alert webhook

export async function main(webhook_url: string, text: string) {
  // Slack reads what is between angle brackets as a link or a mention.
  const plain = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  await post("Slack", webhook_url, { text: plain });
  return { sent: true };
}

// include: post.ts
