export class FracasError extends Error {
  override name = "FracasError";
}

/** The server refused a request. `code` is the protocol's, such as `illegal` or `full`. */
export class ServerError extends FracasError {
  override name = "ServerError";

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** The server cannot be reached, and the client will not try again. */
export class Disconnected extends FracasError {
  override name = "Disconnected";

  constructor(
    message: string,
    readonly closeCode?: number,
  ) {
    super(message);
  }
}

/** What the server sent cannot be followed: a gap, a repeat or an unreadable message. */
export class StreamError extends FracasError {
  override name = "StreamError";
}

export function refusedAs(error: unknown, ...codes: string[]): boolean {
  return error instanceof ServerError && codes.includes(error.code);
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
