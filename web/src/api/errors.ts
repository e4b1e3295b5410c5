import type { ApiError } from "./schema";

/** The server answered, and said no. */
export class Refused extends Error {
  readonly status: number;
  readonly answer: Partial<ApiError>;

  constructor(status: number, answer: Partial<ApiError>) {
    super(answer.detail ?? `The server answered with status ${status}.`);
    this.status = status;
    this.answer = answer;
  }
}

export class Unreachable extends Error {
  constructor() {
    super("The Headrace server cannot be reached.");
  }
}

export function isSignedOut(error: unknown): boolean {
  return error instanceof Refused && error.status === 401;
}

/** Reports whether the same request may work later. */
export function isTemporary(error: unknown): boolean {
  return (
    error instanceof Unreachable || isSignedOut(error) || (error instanceof Refused && error.status > 500)
  );
}

/** Returns the data of a call, or throws an error whose message suits the user. */
export async function unwrap<T>(
  call: Promise<{ data?: T; error?: ApiError; response: Response }>,
): Promise<T> {
  const { data, error, response } = await call.catch((cause) => {
    throw cause instanceof TypeError ? new Unreachable() : cause;
  });
  if (!response.ok) throw new Refused(response.status, error ?? {});
  return data as T;
}
