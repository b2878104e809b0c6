import { useLayoutEffect, useRef } from "preact/hooks";

const DOUBLE_TAP_MS = 400;
const CONTROLS = ".stage button, .control-panel button";

/**
 * A tap on a control changes what lies under the finger, so a second one right after it is ignored.
 * So is one right after the element appears, and a second Enter on the same control.
 */
export function useDoubleTapGuard() {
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
    element.addEventListener("click", onClick, true);
    element.addEventListener("keydown", onKey, true);
    return () => clearTimeout(timer);
  }, []);
  return guarded;
}
