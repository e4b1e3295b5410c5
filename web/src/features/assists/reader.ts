import { create } from "zustand";

interface Reader {
  of?: "lineage" | "document";
  /** The turn to show first. */
  turn?: string;
}

/** The dialog that is open for an answer which needs width. */
export const useReader = create<Reader>(() => ({}));

export const showReader = (of: Reader["of"], turn?: string) => useReader.setState({ of, turn });
export const closeReader = () => useReader.setState({}, true);
