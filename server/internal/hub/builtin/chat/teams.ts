// Post a message to Microsoft Teams
// Uses a webhook of the Workflows app; keep its address in a secret variable. Returns {sent}.
// keywords: chat channel notify notification alert webhook

export async function main(webhook_url: string, text: string, title: string = "") {
  // A TextRun, unlike a TextBlock, is not read as Markdown.
  const line = (text: string, weight: string) => ({ type: "RichTextBlock", inlines: [{ type: "TextRun", text, weight }] });
  const content = { type: "AdaptiveCard", version: "1.2", body: [...(title ? [line(title, "Bolder")] : []), line(text, "Default")] };
  await post("Teams", webhook_url, { type: "message", attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }] });
  return { sent: true };
}

// include: post.ts
