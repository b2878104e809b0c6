import type { ComponentChildren } from "preact";

interface Props {
  kind: "harm" | "critical" | "boon" | "spell";
  note?: string | false;
  children: ComponentChildren;
}

/** A number or a word that rises from a fighter and fades. The log says the same in words. */
export function Popup({ kind, note, children }: Props) {
  return (
    <span class={`popup ${kind}`} aria-hidden="true">
      {note && <small>{note}</small>}
      {children}
    </span>
  );
}

/** The flash of a blow landing, in the colour of `--spark`. */
export function Impact({ colour }: { colour?: string }) {
  return (
    <svg class="impact" viewBox="-50 -50 100 100" style={{ "--spark": colour }} aria-hidden="true">
      <path d="m0-46 9 28 27-16-14 27 26 11-28 7 11 29-26-20-15 26-4-29-31 4 24-20-21-22 30 5z" />
      <path d="m0-20 5 13 14-4-9 11 9 11-14-3-7 13-4-14-14-3 13-8z" fill="#fff" />
    </svg>
  );
}
