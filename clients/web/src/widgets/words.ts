/** Numbers, times and identifiers as people read them. */

const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const SUFFIXES: Record<string, string> = { one: "st", two: "nd", few: "rd" };
const AGO = new Intl.RelativeTimeFormat("en", { style: "short" });

export const figure = (value: number) => NUMBER.format(value).replace("-", "−");
export const signed = (value: number) => (value > 0 ? "+" : "") + figure(value);
export const times = (value: number) => `× ${figure(value)}`;
export const ordinal = (place: number) => place + (SUFFIXES[ORDINALS.select(place)] ?? "th");
export const counted = (count: number, noun: string) =>
  `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
export const spaced = (identifier: string) => identifier.replaceAll("_", " ");
export const titled = (identifier: string) =>
  spaced(identifier).replace(/^./, (first) => first.toUpperCase());
export const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

export function minutesAndSeconds(ms: number): string {
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** A time that is left, in its two largest units. */
export function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 100) return `${seconds} s`;
  if (seconds < 3600) return minutesAndSeconds(seconds * 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours < 24) return minutes ? `${hours} h ${minutes} min` : `${hours} h`;
  const days = counted(Math.floor(hours / 24), "day");
  return hours % 24 ? `${days} ${hours % 24} h` : days;
}

export function ago(unixMs: number): string {
  const minutes = Math.floor((Date.now() - unixMs) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return AGO.format(-minutes, "minute");
  if (minutes < 24 * 60) return AGO.format(-Math.floor(minutes / 60), "hour");
  return AGO.format(-Math.floor(minutes / (24 * 60)), "day");
}

/** Joins the class names that are not false. */
export const classes = (...names: (string | false | null | undefined)[]) =>
  names.filter(Boolean).join(" ");
