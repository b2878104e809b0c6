/** A loadout's form for a mode that has no picker, made from the fields of its default loadout. */

import { type Format, useTyped } from "../widgets/typed.tsx";
import { titled } from "../widgets/words.ts";
import type { PickerProps, Shapes } from "./drawing.ts";

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

const AS_JSON: Format<unknown> = {
  write: (value) => JSON.stringify(value) ?? "",
  read(text) {
    try {
      return text.trim() ? JSON.parse(text) : undefined;
    } catch {
      throw new Error("The loadout is not JSON.");
    }
  },
};

/** The format of a value that is `like` another. */
function formatOf(like: unknown): Format<unknown> {
  if (Array.isArray(like)) {
    const item = formatOf(like[0] ?? "");
    return {
      write: (value) => [value].flat().join(", "),
      read: (text) => text.split(",").flatMap((part) => (part.trim() ? [item.read(part)] : [])),
    };
  }
  return {
    write: (value) => String(value ?? ""),
    read(text) {
      if (typeof like !== "number") return text.trim() || (like === null ? null : "");
      if (!(text.trim() && Number.isFinite(Number(text)))) throw new Error("Type a number.");
      return Number(text);
    },
  };
}

export function Picker({ entry, defaultLoadout, onChange }: PickerProps<Shapes>) {
  const change = (loadout: unknown) => onChange({ loadout });
  const json = useTyped(entry.loadout, AS_JSON, change);
  const loadout = entry.loadout ?? defaultLoadout;
  return (
    <section class="panel loadout">
      {isMap(loadout) && (
        <Field name="Loadout" value={loadout} like={defaultLoadout} onChange={change} />
      )}
      <details>
        <summary>Write a loadout as JSON</summary>
        <label class="field">
          Loadout, as JSON. Leave it empty for the default.
          <textarea rows={3} spellcheck={false} {...json.field} />
        </label>
      </details>
      {json.problem}
    </section>
  );
}

interface FieldProps {
  name: string;
  value: unknown;
  /** The same part of the default loadout, which says what kind of value this is. */
  like: unknown;
  onChange(value: unknown): void;
}

function Field({ name, value, like = value, onChange }: FieldProps) {
  const { field, problem } = useTyped(value, formatOf(like), onChange);
  const list = Array.isArray(value) ? value : undefined;
  if (isMap(value) && (!list || list.some(isMap))) {
    return (
      <fieldset>
        <legend>{name}</legend>
        {Object.entries(value).map(([key, part], index) => (
          <Field
            key={key}
            name={list ? `No. ${index + 1}` : titled(key)}
            value={part}
            like={isMap(like) ? like[key] : undefined}
            onChange={(to) => onChange(list ? list.with(index, to) : { ...value, [key]: to })}
          />
        ))}
      </fieldset>
    );
  }
  const input =
    typeof value === "boolean"
      ? ({ type: "checkbox", checked: value, onChange: () => onChange(!value) } as const)
      : ({ type: "text", ...field } as const);
  return (
    <label class={list ? "field list" : "field"}>
      <span>
        {name} {list && <small>with commas between</small>}
      </span>
      <input autocapitalize="none" {...input} />
      {problem}
    </label>
  );
}
