import { useQueries } from "@tanstack/react-query";
import type { Readable } from "@/api/schema";
import { stepQuery } from "../runs/queries";
import { glimpse, membersOf } from "../values/json";
import { useEditing } from "./context";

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

/** Adds the values that tests have given to what a step may read, and the members of those. */
export function useOffers(readable: Readable[]): Offer[] {
  const { tests } = useEditing();
  const recorded = readable.flatMap(({ step }) => (step && tests.finished[step]) || []).slice(0, mostFetched);
  const details = useQueries({ queries: recorded.map(({ run, step }) => stepQuery(run, step)) });
  const results = new Map(details.map(({ data }) => [data?.id, data?.result]));
  return readable.flatMap(({ expression, group, title, step, input }) =>
    offersWithin(
      { expression, group, detail: title },
      step ? results.get(step) : input && tests.inputs[input],
    ),
  );
}
