/** A form for a mode's options, made from their JSON Schema. The server checks what is entered. */

import { shown } from "../widgets/table.tsx";
import { spaced, titled } from "../widgets/words.ts";

type Values = Record<string, unknown>;

interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  properties?: Record<string, Schema>;
  type?: string;
  enum?: unknown[];
  default?: unknown;
}

interface Props {
  schema: Schema;
  values: Values;
  onChange(values: Values): void;
}

export function OptionsForm({ schema, values, onChange }: Props) {
  const resolved = (part: Schema): Schema => ({
    ...schema.$defs?.[part.$ref?.split("/").at(-1) ?? ""],
    ...part,
  });
  return (
    <>
      {Object.entries(resolved(schema).properties ?? {}).map(([name, field]) => (
        <div key={name} class="setting">
          <label for={`option-${name}`}>
            <b>{titled(spaced(name))}</b> <small>For a private room.</small>
          </label>
          <Field
            id={`option-${name}`}
            field={resolved(field)}
            value={values[name]}
            onChange={(value) => onChange({ ...values, [name]: value })}
          />
        </div>
      ))}
    </>
  );
}

interface FieldProps {
  id: string;
  field: Schema;
  value: unknown;
  onChange(value: unknown): void;
}

function Field({ id, field, value, onChange }: FieldProps) {
  const choices = field.type === "boolean" ? [false, true] : field.enum;
  if (choices) {
    return (
      <select
        id={id}
        value={choices.indexOf(value ?? field.default)}
        onChange={({ currentTarget }) => onChange(choices[Number(currentTarget.value)])}
      >
        {choices.map((choice, index) => (
          <option key={shown(choice)} value={index}>
            {shown(choice)}
          </option>
        ))}
      </select>
    );
  }
  return (
    <input
      id={id}
      type="text"
      size={12}
      placeholder={written(field.default)}
      defaultValue={written(value)}
      onInput={({ currentTarget }) => onChange(read(currentTarget.value, field))}
    />
  );
}

const written = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

function read(text: string, { type }: Schema): unknown {
  if (!text) return undefined;
  try {
    return type === "string" ? text : JSON.parse(text);
  } catch {
    return text;
  }
}
