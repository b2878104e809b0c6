import { spaced } from "./words.ts";

export const shown = (value: unknown) =>
  typeof value === "string" ? value : JSON.stringify(value);

export const pairs = (fields: object) =>
  Object.entries(fields).map(([key, value]): [string, string] => [spaced(key), shown(value)]);

/** A mode's own data, field by field. */
export function Table({ fields }: { fields: object }) {
  return (
    <dl>
      {pairs(fields).map(([key, value]) => (
        <div key={key}>
          <dt>{key}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
