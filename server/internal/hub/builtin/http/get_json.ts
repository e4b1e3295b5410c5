// Get JSON from a URL
// Returns the parsed body. The token is sent as a bearer token.
// keywords: http https api rest endpoint request fetch download call

export async function main(url: string, query: Record<string, any> = {}, token: string = "") {
  const address = new URL(url);
  for (const [name, value] of Object.entries(query)) address.searchParams.set(name, String(value));
  const response = await fetch(address, {
    headers: { Accept: "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    signal: AbortSignal.timeout(60_000),
  });
  if (!response.ok) throw new Error(`${address.host} answered ${response.status}: ${(await response.text()).slice(0, 500)}`);
  return response.json();
}
