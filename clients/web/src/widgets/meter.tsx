import { classes, figure } from "./words.ts";

interface Props {
  label: string;
  value: number;
  max: number;
  kind?: string;
  /** Leaves the number out. */
  bare?: boolean;
}

/** A bar whose pale trail catches up after a loss. */
export function Meter({ label, value, max, kind = "life", bare }: Props) {
  const share = max > 0 ? Math.min(1, value / max) : 0;
  return (
    <span
      class={classes("meter", kind, share < 0.3 && "low", bare && "bare")}
      style={{ "--share": share }}
      role="img"
      aria-label={`${label} ${figure(value)} of ${figure(max)}`}
    >
      {!bare && <span>{figure(value)}</span>}
    </span>
  );
}
