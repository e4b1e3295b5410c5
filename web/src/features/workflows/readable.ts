import { useQueries } from "@tanstack/react-query";
import type { Readable } from "@/api/schema";
import { stepQuery } from "../runs/queries";
import { glimpse, membersOf } from "../values/json";
import { useEditing } from "./context";
import type { Recorded, Tests } from "./useTests";

/** Something that an expression may read, with a glimpse of what it was in the last test. */
export interface Offer {
  expression: string;
  group: string;
  detail?: string;
}

const mostFetched = 20;
const mostMembers = 40;
const deepest = 3;

function offersWithin(offer: Offer, value: unknown, depth = 0): Offer[] {
  if (value === undefined) return [offer];
  const members = depth === deepest ? [] : membersOf(value).slice(0, Array.isArray(value) ? 1 : mostMembers);
  return [
    { ...offer, detail: glimpse(value) },
    ...members.flatMap(([name, member]) => {
      const reading = /^[A-Za-z_]\w*$/.test(name)
        ? `.${name}`
        : `[${Array.isArray(value) ? name : JSON.stringify(name)}]`;
      return offersWithin({ ...offer, expression: offer.expression + reading }, member, depth + 1);
    }),
  ];
}

/** The records that hold the values of what a step may read. A loop that failed still had its items. */
export function recordsOf(readable: Readable[], { finished, latest }: Tests): Recorded[] {
  return readable.flatMap(({ step, loop }) => (step && finished[step]) || (loop && latest[loop]) || []);
}

/** Adds the values that tests have given to what a step may read, and the members of those. */
export function useOffers(readable: Readable[]): Offer[] {
  const { tests } = useEditing();
  const recorded = recordsOf(readable, tests).slice(0, mostFetched);
  const fetched = useQueries({ queries: recorded.map(({ run, step }) => stepQuery(run, step)) });
  const details = new Map(fetched.map(({ data }) => [data?.id, data]));
  function valueFor({ step, loop, input }: Readable) {
    if (step) return details.get(step)?.result;
    return loop ? details.get(loop)?.first_item : input && tests.inputs[input];
  }
  return readable.flatMap((one) =>
    offersWithin({ expression: one.expression, group: one.group, detail: one.title }, valueFor(one)),
  );
}
