import type { Client } from "@fracas/client";
import { useEffect, useState } from "preact/hooks";
import { viewer } from "./viewer.ts";

export interface Asked<T> {
  answer?: T;
  error?: unknown;
}

/** The answer to a question, asked anew when `about` changes and, while in sight, `everyMs`. */
export function useAsked<T>(
  ask: (client: Client) => Promise<T>,
  about: unknown[],
  everyMs?: number,
): Asked<T> {
  const client = viewer.value;
  const [asked, setAsked] = useState<Asked<T>>({});
  useEffect(() => {
    if (!client) return;
    let wanted = true;
    let timer: number | undefined;
    const poll = async (first: boolean) => {
      if (first || !document.hidden) {
        const news = await ask(client).then(
          (answer) => ({ answer }),
          (error) => ({ error }),
        );
        if (wanted) setAsked(news);
      }
      if (wanted && everyMs) timer = setTimeout(poll, everyMs, false);
    };
    setAsked({});
    void poll(true);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [client, ...about]);
  return asked;
}
