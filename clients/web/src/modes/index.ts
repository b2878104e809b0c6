import drawings from "modes:folders";
import type { wire } from "@fracas/client";
import { Fragment, h } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { AnyDrawing } from "./drawing.ts";
import { plain } from "./plain.tsx";

const PLAIN = plain as unknown as AnyDrawing;
const imported = new Set<string>();

export const hasDrawing = (mode: string) => drawings.has(mode);
export const drawingFor = (mode: string): AnyDrawing => drawings.get(mode) ?? PLAIN;

/** Loads the drawing that a mode's package ships. The plain view gives the parts that it lacks. */
export async function importDrawing({ mode, title, drawing }: wire.ModeRow): Promise<void> {
  if (!drawing || imported.has(mode)) return;
  imported.add(mode);
  try {
    const { default: draw } = await import(new URL(drawing, location.href).href);
    if (typeof draw !== "function") throw new Error("its default export must be a function");
    const { css, ...own } = draw({ h, Fragment, useEffect, useRef, useState, plain });
    if (!(own.apply && own.Stage)) throw new Error("it must give `apply` and `Stage`");
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css ?? "");
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    drawings.set(mode, { ...PLAIN, ...own });
  } catch (error) {
    throw new Error(`${title} is in the plain view, as its drawing did not load: ${error}`);
  }
}
