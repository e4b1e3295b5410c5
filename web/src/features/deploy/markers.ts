/** A conflict in a merged text, between git's markers. */
export interface Clash {
  start: number;
  end: number;
  deployed: string;
  own: string;
}

const marked = /^<<<<<<< ours\r?\n(.*?)^=======\r?\n(.*?)^>>>>>>> theirs(?:\r?\n|$)/gms;

export function findClashes(text: string): Clash[] {
  return [...text.matchAll(marked)].map(({ 0: whole, 1: deployed = "", 2: own = "", index }) => ({
    start: index,
    end: index + whole.length,
    deployed,
    own,
  }));
}

export function settle(text: string, { start, end }: Clash, choice: string): string {
  return text.slice(0, start) + choice + text.slice(end);
}

/** Also finds a marker whose fellows were deleted by hand. */
export function hasMarkers(text: string): boolean {
  return /^(<<<<<<< ours|>>>>>>> theirs)\r?$/m.test(text);
}
