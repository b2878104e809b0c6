import { spaced } from "./words.ts";

const isMap = (value: unknown): value is object => typeof value === "object" && value !== null;

/** Any of a mode's data, in words. */
export function shown(value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (!isMap(value)) return String(value ?? "none");
  const nested = (part: unknown) => (isMap(part) ? `(${shown(part)})` : shown(part));
  const parts = Array.isArray(value)
    ? value.map(nested)
    : Object.entries(value).map(([key, part]) => `${spaced(key)} ${nested(part)}`);
  return parts.join(", ") || "none";
}

export const pairs = (fields: object) =>
  Object.entries(fields).map(([key, value]): [string, string] => [spaced(key), shown(value)]);

/** A mode's own data, field by field. */
export function Table({ fields }: { fields: object }) {
  return (
    <dl>
      {Object.entries(fields).map(([key, value]) => (
        <div key={key}>
          <dt>{spaced(key)}</dt>
          <dd>{Array.isArray(value) && value.length > 0 ? <Items of={value} /> : shown(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

function Items({ of }: { of: unknown[] }) {
  return (
    <ul class="chips items">
      {of.map((item, index) => (
        <li key={index} class="chip">
          {shown(item)}
        </li>
      ))}
    </ul>
  );
}
