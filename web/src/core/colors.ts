/** Resolves colour tokens as they are inside an element, for a picture that has no style sheet. */
export function resolveColors(within: HTMLElement, tokens: string[]): string[] {
  const probe = within.appendChild(document.createElement("span"));
  const colors = tokens.map((token) => {
    probe.style.color = `var(${token})`;
    return getComputedStyle(probe).color;
  });
  probe.remove();
  return colors;
}
