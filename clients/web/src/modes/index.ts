import drawings from "modes:folders";
import type { AnyDrawing } from "./drawing.ts";
import { plain } from "./plain.tsx";

export const hasDrawing = (mode: string) => drawings.has(mode);

export function drawingFor(mode: string): AnyDrawing {
  return drawings.get(mode) ?? (plain as unknown as AnyDrawing);
}
