import { useEffect, useState } from "preact/hooks";

/** How a value is written in a field. `read` throws an error that says what is expected. */
export interface Format<T> {
  write(value: T): string;
  read(text: string): T;
}

/**
 * A field that never rewrites what was typed. Text that cannot be read stays, with its `problem`,
 * and the field is `aria-invalid` until it is mended.
 */
export function useTyped<T>(value: T, format: Format<T>, onChange: (value: T) => void) {
  const [typed, setTyped] = useState<{ text: string; of: string; problem?: string }>();
  const written = format.write(value);
  const current = typed?.of === written ? typed : undefined;
  useEffect(() => setTyped((last) => (last?.of === written ? last : undefined)), [written]);
  const onInput = ({ currentTarget: { value: text } }: { currentTarget: { value: string } }) => {
    try {
      const read = format.read(text);
      setTyped({ text, of: format.write(read) });
      onChange(read);
    } catch (error) {
      setTyped({ text, of: written, problem: (error as Error).message });
    }
  };
  return {
    field: { value: current?.text ?? written, "aria-invalid": Boolean(current?.problem), onInput },
    problem: current?.problem && (
      <small class="problem" role="alert">
        {current.problem}
      </small>
    ),
    reset: () => setTyped(undefined),
  };
}
