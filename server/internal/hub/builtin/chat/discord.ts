// Post a message to Discord
// Uses a channel's webhook; keep its address in a secret variable. A long text becomes several
// messages, and mentions notify nobody. Returns {messages}, their number.
// keywords: chat channel notify notification alert webhook

export async function main(webhook_url: string, text: string) {
  const address = new URL(webhook_url);
  address.searchParams.set("wait", "true"); // or Discord does not report a message that it drops
  const parts = text.match(/.{1,2000}/gsu) ?? [];
  for (const content of parts) await post("Discord", address, { content, allowed_mentions: { parse: [] } });
  return { messages: parts.length };
}

// include: post.ts
