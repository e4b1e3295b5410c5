/** Puts text on the clipboard, soon after a key press or click. Unlike `navigator.clipboard`, this works over plain HTTP. */
export function copyText(text: string) {
  function fill(event: ClipboardEvent) {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
  }
  addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  removeEventListener("copy", fill);
  if (!copied) throw new Error("The browser did not allow copying. Try again.");
}

/** The browser may ask the user first, or refuse. Its own paste keys always work. */
export async function readText(): Promise<string> {
  try {
    return await navigator.clipboard.readText();
  } catch {
    throw new Error("The browser did not allow reading the clipboard. Paste with the keyboard instead.");
  }
}
