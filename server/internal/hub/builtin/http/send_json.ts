// Send JSON to a URL
// Returns {status, body}, where body is parsed if it is JSON. The token is sent as a bearer token.
// keywords: http https api rest endpoint request post put patch webhook call

export async function main(url: string, body: any, method: "POST" | "PUT" | "PATCH" | "DELETE" = "POST", token: string = "") {
  const response = await fetch(url, {
    method,
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
    // A redirect would turn the request into a GET, and lose the body.
    redirect: "manual",
    signal: AbortSignal.timeout(60_000),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${new URL(url).host} answered ${response.status}: ${text.slice(0, 500)}`);
  const isJson = text !== "" && response.headers.get("Content-Type")?.includes("json");
  return { status: response.status, body: isJson ? JSON.parse(text) : text };
}
