import { Icon } from "../art/icon.tsx";
import { useTyped } from "./typed.tsx";
import { figure } from "./words.ts";

interface Props {
  label: string;
  value: number;
  min?: number;
  max: number;
  step?: number;
  onChange(value: number): void;
}

/** A whole number, to type or to tap up and down. */
export function Stepper({ label, value, min = 0, max, step = 1, onChange }: Props) {
  const read = (text: string) => {
    const typed = text ? Number(text) : Number.NaN;
    if (Number.isInteger(typed) && min <= typed && typed <= max) return typed;
    throw new Error(`Type a whole number from ${figure(min)} to ${figure(max)}.`);
  };
  const { field, problem, reset } = useTyped(value, { write: String, read }, onChange);
  const stepBy = (change: number) => {
    reset();
    onChange(Math.max(min, Math.min(max, value + change)));
  };
  return (
    <span class="stepper">
      <button
        type="button"
        aria-label={`Less: ${label}`}
        aria-disabled={value <= min}
        onClick={() => stepBy(-step)}
      >
        <Icon name="minus" />
      </button>
      <input type="number" inputMode="numeric" aria-label={label} min={min} max={max} {...field} />
      <button
        type="button"
        aria-label={`More: ${label}`}
        aria-disabled={value >= max}
        onClick={() => stepBy(step)}
      >
        <Icon name="plus" />
      </button>
      {problem}
    </span>
  );
}
