import type * as declarations from "../../../../server/internal/apps/kit";

/** The kit as the server declares it, to the bundler and to models. */
export type Kit = typeof declarations;

export type Props<Name extends keyof Kit> = Parameters<Kit[Name]>[0];

export type Row = Record<string, unknown>;
