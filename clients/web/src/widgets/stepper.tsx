import { Icon } from "../art/icon.tsx";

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
  const within = (wanted: number) => Math.max(min, Math.min(max, Math.round(wanted) || 0));
  return (
    <span class="stepper">
      <button
        type="button"
        aria-label={`Less: ${label}`}
        aria-disabled={value <= min}
        onClick={() => onChange(within(value - step))}
      >
        <Icon name="minus" />
      </button>
      <input
        type="number"
        inputMode="numeric"
        aria-label={label}
        min={min}
        max={max}
        value={value}
        onChange={({ currentTarget: field }) => {
          field.valueAsNumber = within(field.valueAsNumber);
          onChange(field.valueAsNumber);
        }}
      />
      <button
        type="button"
        aria-label={`More: ${label}`}
        aria-disabled={value >= max}
        onClick={() => onChange(within(value + step))}
      >
        <Icon name="plus" />
      </button>
    </span>
  );
}
