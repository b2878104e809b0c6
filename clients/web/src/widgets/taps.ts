import { useLayoutEffect, useRef } from "preact/hooks";

const DOUBLE_TAP_MS = 400;
const CONTROLS = ".stage button, .control-panel button, .notice button, .once";

/**
 * A tap on a control changes what lies under the finger, so a second one right after it is ignored.
 * So is one right after the element appears or its `phase` changes, and
 * a second Enter on the same control.
 */
export function useDoubleTapGuard(phase?: unknown) {
  const guarded = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = guarded.current as HTMLElement;
    let until = 0;
    let pressed: Element | undefined;
    let timer: number | undefined;
    const pause = (from: number) => {
      until = from + DOUBLE_TAP_MS;
      element.classList.add("tapped");
      clearTimeout(timer);
      timer = setTimeout(() => element.classList.remove("tapped"), DOUBLE_TAP_MS);
    };
    // Judged by when the tap was made, since a busy phone may deliver it much later.
    const onClick = (event: MouseEvent) => {
      const control = (event.target as Element).closest(CONTROLS);
      const byKeyElsewhere = event.detail === 0 && control !== pressed;
      if (event.timeStamp < until && !byKeyElsewhere) {
        event.preventDefault();
        event.stopPropagation();
      } else if (control) {
        pressed = control;
        pause(event.timeStamp);
      }
    };
    const onKey = (event: KeyboardEvent) => {
      if (event.repeat && event.key === "Enter") event.preventDefault();
    };
    pause(performance.now());
    const done = new AbortController();
    element.addEventListener("click", onClick, { capture: true, signal: done.signal });
    element.addEventListener("keydown", onKey, { capture: true, signal: done.signal });
    return () => {
      clearTimeout(timer);
      done.abort();
    };
  }, [phase]);
  return guarded;
}
