import type { ComponentChildren } from "preact";

interface Props {
  /** The part that stays in view when the picture is cropped. */
  align?: "xMidYMid" | "xMidYMin";
  children: ComponentChildren;
}

/** The frame of a mode's backdrop: a box of 1000 by 620 that covers its stage. */
export function Scenery({ align = "xMidYMid", children }: Props) {
  const fit = `${align} slice`;
  return (
    <svg class="backdrop" viewBox="0 0 1000 620" preserveAspectRatio={fit} aria-hidden="true">
      {children}
    </svg>
  );
}
