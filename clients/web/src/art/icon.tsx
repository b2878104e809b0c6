/** Small signs, each one stroked path in a box of 24. They stand beside words, or are given a label. */

const PATHS = {
  fire: "M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-3 2-4 3-7 1 1 2 2 2 3 2-2 2-6 2-9z",
  water: "M12 2c3 5 7 8 7 13a7 7 0 0 1-14 0c0-5 4-8 7-13zM9 15a3 3 0 0 0 3 3",
  earth: "M2 20 9 5l4 8 3-4 6 11z",
  leaf: "M6 18C2 8 10 4 20 4c0 10-4 18-14 14zM3 21l11-11",
  snow: "M12 2v20M3 7l18 10M3 17 21 7M9 3l3 3 3-3M9 21l3-3 3 3",
  sword: "M20 4h-5l-7 9 3 3 9-7zM5 11l8 8M8 16l-4 4",
  shield: "m12 3 8 3c0 7-2 12-8 15-6-3-8-8-8-15z",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5 19 19M5 19l1.5-1.5M17.5 6.5 19 5",
  swap: "M4 8h15l-4-4M20 16H5l4 4",
  heart: "M12 20C5 15 3 12 3 9a4.5 4.5 0 0 1 9-1 4.5 4.5 0 0 1 9 1c0 3-2 6-9 11z",
  bolt: "M13 2 4 14h7l-1 8 10-13h-7z",
  wind: "M3 9h11a3 3 0 1 0-3-3M3 14h15a3 3 0 1 1-3 3M3 19h6",
  target: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM12 1v6M12 17v6M1 12h6M17 12h6",
  spark: "m12 2 2.5 7.5L22 12l-7.5 2.5L12 22l-2.5-7.5L2 12l7.5-2.5z",
  skull: "M8 21v-4c-3-1-4-3-4-6a8 8 0 0 1 16 0c0 3-1 5-4 6v4zM9 11v1M15 11v1M12 18v3",
  crown: "M4 19 2 7l6 4 4-7 4 7 6-4-2 12z",
  flag: "M5 22V3h14l-3 5 3 5H5",
  boot: "M7 3h7v9l7 4v4H6z",
  flask: "M9 3h6M10 3v6l-6 11h16L14 9V3M7 15h10",
  mute: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM6 6l12 12",
  hush: "M3 4h18v13H11l-5 4v-4H3zM9.5 8l5 5M14.5 8l-5 5",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  robot: "M4 8h16v12H4zM12 8V3M9 13v2M15 13v2",
  people: "M9 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM2 21c0-8 14-8 14 0M17 5c3 1 3 5 0 6M19 15c2 1 3 3 3 6",
  link: "m9 15 6-6M11 6c6-7 14 1 7 7M13 18c-6 7-14-1-7-7",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3 2",
  play: "M7 4v16l13-8z",
  pause: "M8 5v14M16 5v14",
  back: "m15 5-7 7 7 7",
  forward: "m9 5 7 7-7 7",
  up: "m5 15 7-7 7 7",
  down: "m5 9 7 7 7-7",
  again: "M4 4v6h6M4 10a8.5 8.5 0 1 1 1 7",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  zoom_in: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM15 15l6 6M7 10h6M10 7v6",
  zoom_out: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM15 15l6 6M7 10h6",
  cross: "m6 6 12 12M18 6 6 18",
  check: "m4 13 5 5L20 6",
  warning: "M12 3 2 21h20zM12 10v5M12 18v.1",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name, label }: { name: IconName; label?: string }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" role="img" aria-label={label} aria-hidden={!label}>
      <path d={PATHS[name]} />
    </svg>
  );
}
