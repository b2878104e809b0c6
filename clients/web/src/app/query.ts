import { type Client, ServerError } from "@fracas/client";
import { useEffect, useState } from "preact/hooks";
import { viewer } from "./viewer.ts";

export interface Query<T> {
  data?: T;
  error?: unknown;
}

/**
 * Runs a query, and again when `deps` change and, while the page is visible, every `everyMs`.
 * What the server has said does not exist is not asked for again.
 */
export function useQuery<T>(
  load: (client: Client) => Promise<T>,
  deps: unknown[],
  everyMs?: number | ((latest?: T) => number),
): Query<T> {
  const client = viewer.value;
  const [query, setQuery] = useState<Query<T>>({});
  useEffect(() => {
    if (!client) return;
    let wanted = true;
    let timer: number | undefined;
    let latest: T | undefined;
    const poll = async (first: boolean) => {
      if (first || !document.hidden) {
        const result: Query<T> = await load(client).then(
          (data) => ({ data }),
          (error) => ({ error }),
        );
        latest = result.data;
        if (wanted) setQuery(result);
        if (result.error instanceof ServerError && result.error.code === "not_found") return;
      }
      const waitMs = typeof everyMs === "function" ? everyMs(latest) : everyMs;
      if (wanted && waitMs) timer = setTimeout(poll, waitMs, false);
    };
    setQuery({});
    void poll(true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [client, ...deps]);
  return query;
}
