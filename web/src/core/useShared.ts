import { replaceEqualDeep } from "@tanstack/react-query";
import { useEffect, useMemo, useRef } from "react";

/** Returns value with the parts that did not change keeping their identity, so that they are not drawn again. */
export function useShared<T>(value: T): T {
  const previous = useRef(value);
  const shared = useMemo(() => replaceEqualDeep(previous.current, value), [value]);
  useEffect(() => {
    previous.current = shared;
  }, [shared]);
  return shared;
}
