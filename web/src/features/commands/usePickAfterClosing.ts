import { useEffect, useRef } from "react";

/**
 * Closes a menu or dialog, and then acts on what was picked in it. The page is inert until it has
 * closed and given the focus back, so acting sooner could not move the focus.
 */
export function usePickAfterClosing(onClose: () => void) {
  const picked = useRef<() => void>(undefined);
  useEffect(() => () => void requestAnimationFrame(() => setTimeout(() => picked.current?.())), []);
  return (act: () => void) => {
    picked.current ??= act;
    onClose();
  };
}
