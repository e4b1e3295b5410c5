const controls = "input, button, [contenteditable=true]";

/** Moves the focus to the first control within an element, passing over the buttons that only serve another. */
export function focusFirst(within: Element | null | undefined) {
  const cell = within?.querySelector("[data-kind]") ?? within;
  const control = cell?.querySelector<HTMLElement>(controls);
  if (control) control.focus();
  else if (cell) focusWhenLoaded(cell);
}

// A formula's editor arrives a moment after its place.
function focusWhenLoaded(cell: Element) {
  const focused = document.activeElement;
  const observer = new MutationObserver(() => {
    const control = cell.querySelector<HTMLElement>(controls);
    if (!control) return;
    observer.disconnect();
    if (document.activeElement === focused) control.focus();
  });
  observer.observe(cell, { childList: true, subtree: true });
}
