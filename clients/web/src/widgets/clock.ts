import { useEffect, useState } from "preact/hooks";

const TICK_MS = 250;

/** The time, and a fresh render a few times a second. */
export function useNow(): number {
  const [, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return Date.now();
}
