/** Reading a replay file, as store/replay.py writes it. Nothing is sent to the server. */

import type { CommonEvent } from "../fight/scene.ts";
import { Timeline } from "../fight/timeline.ts";
import { drawingFor } from "../modes/index.ts";

const FORMAT = "fracas-replay";
const VERSION = 1;
const MOST_MIB = 64;
const TOO_LARGE = new Error(`it holds over ${MOST_MIB} MiB, which is too much for the page`);

export interface Replay {
  timeline: Timeline;
  catalog: unknown;
}

export async function readReplay(file: Blob): Promise<Replay> {
  const text = await textOf(file).catch((error) => {
    throw error === TOO_LARGE ? error : new Error("it is damaged or cut short");
  });
  const [first = "", ...lines] = text.split(/[\r\n]+/).filter((line) => line.trim());
  if (!first.includes(`"${FORMAT}"`)) throw new Error("it is not a Fracas replay");
  const { version, content } = parsed(first);
  if (version !== VERSION)
    throw new Error(`it is in format ${version}, and this page reads ${VERSION}`);
  const [started, ...events]: CommonEvent[] = lines.flatMap((line) => parsed(line)?.events ?? []);
  if (started?.type !== "fight_started" || events.at(-1)?.type !== "fight_ended")
    throw new Error("its start or its end is missing");
  const timeline = new Timeline(started, drawingFor(started.mode));
  for (const event of events) timeline.append(event);
  return { timeline, catalog: content };
}

function parsed(line: string) {
  try {
    return JSON.parse(line);
  } catch {
    throw new Error("one of its lines is damaged");
  }
}

/** It may be gzipped, then in base64 too, or unzipped and saved by an editor or a shell. */
async function textOf(file: Blob): Promise<string> {
  if (file.size > MOST_MIB * 2 ** 20) throw TOO_LARGE;
  const bytes = new Uint8Array(await file.arrayBuffer());
  const mark = (bytes[0] ?? 0) * 256 + (bytes[1] ?? 0);
  if (mark === 0x1f8b) return unzipped(file);
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  if (!text.startsWith("H4sI")) return text;
  return unzipped(new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]));
}

async function unzipped(file: Blob): Promise<string> {
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts: BlobPart[] = [];
  for (let size = 0; size <= MOST_MIB * 2 ** 20; ) {
    const { done, value } = await reader.read();
    if (done) return new Blob(parts).text();
    parts.push(value);
    size += value.length;
  }
  throw TOO_LARGE;
}
