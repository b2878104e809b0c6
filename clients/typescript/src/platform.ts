/** All that the SDK takes from its host. Browsers, React Native and Node each provide it. */

export interface Socket {
  binaryType: string;
  addEventListener(type: "open", listener: () => void): void;
  addEventListener(type: "error", listener: (event: object) => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "close", listener: (event: { code?: number }) => void): void;
  send(frame: Uint8Array<ArrayBuffer>): void;
  close(): void;
  /** The `ws` package's way to drop a dead link without waiting for its answer. */
  terminate?(): void;
}

export type SocketClass = new (url: string, protocols: string[]) => Socket;

interface Listenable {
  addEventListener?(type: string, listener: () => void): void;
  removeEventListener?(type: string, listener: () => void): void;
}

interface Host extends Listenable {
  setTimeout(run: () => void, ms: number): unknown;
  clearTimeout(timer: unknown): void;
  WebSocket?: SocketClass;
  document?: Listenable & { hidden: boolean };
}

export const host = globalThis as unknown as Host;

export class Timer {
  private handle: unknown;

  /** Replaces whatever this timer was to run. */
  set(ms: number, run: () => void): void {
    this.clear();
    this.handle = host.setTimeout(run, ms);
  }

  clear(): void {
    host.clearTimeout(this.handle);
  }
}

/** In a browser, call `wake` when the page or the network comes back. Returns how to stop. */
export function onForeground(wake: () => void): () => void {
  const ifVisible = () => host.document?.hidden || wake();
  host.document?.addEventListener?.("visibilitychange", ifVisible);
  host.addEventListener?.("online", wake);
  return () => {
    host.document?.removeEventListener?.("visibilitychange", ifVisible);
    host.removeEventListener?.("online", wake);
  };
}

/** Rethrow outside the SDK's own call stack, where the host reports it as uncaught. */
export function report(error: unknown): void {
  host.setTimeout(() => {
    throw error;
  }, 0);
}
