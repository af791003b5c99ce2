import type { JSX } from "preact";

/** Outlines on a 16 by 16 grid. */
const PATHS = {
  activity: "M1.8 8h2.7l2-4.8 3 9.6 2-4.8h2.7",
  alert: "M8 2.3 14.2 13H1.8zM8 6.6v2.7M8 11.2v.1",
  archive: "M2 3h12v3H2zM3 6v7h10V6M6.5 8.7h3",
  behind: "M8 2.8v10M4.2 9.2 8 13l3.8-3.8",
  bell: "M4 7a4 4 0 0 1 8 0c0 2.6 .7 3.6 1.3 4.3H2.7C3.3 10.6 4 9.6 4 7zM6.7 13.6h2.6",
  branch:
    "M4.5 2.5v7.7M4.5 10.2a1.7 1.7 0 1 0 .01 0M11.5 2.8a1.7 1.7 0 1 0 .01 0M11.5 6.2c0 2.5-7 1.3-7 4",
  check: "m3.2 8.4 3.2 3.2 6.4-7.2",
  clock: "M8 2.2a5.8 5.8 0 1 0 .01 0M8 5v3.2l2 1.3",
  close: "m4.2 4.2 7.6 7.6M11.8 4.2l-7.6 7.6",
  code: "M5 4.5 1.8 8 5 11.5M11 4.5 14.2 8 11 11.5M9 3.2 7 12.8",
  columns: "M2.2 3h11.6v10H2.2zM8 3v10",
  commit: "M8 5.4a2.6 2.6 0 1 0 .01 0M1.5 8h3.9M10.6 8h3.9",
  contrast: "M8 2.2a5.8 5.8 0 1 0 .01 0M8 2.2v11.6M8 5.5h5M8 8h5.8M8 10.5h5",
  copy: "M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1",
  diff: "M8 2.3v7M4.5 5.8h7M4.5 13h7",
  down: "m4 6.2 4 4 4-4",
  external: "M7 3.5H3v9.5h9.5V9M9.5 2.5h4v4M13.5 2.5 7.8 8.2",
  folder: "M2 4.5a1 1 0 0 1 1-1h3l1.5 1.7H13a1 1 0 0 1 1 1v5.6a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1z",
  keyboard: "M1.7 4h12.6v8H1.7zM4.3 6.6h.1M6.8 6.6h.1M9.2 6.6h.1M11.6 6.6h.1M5.3 9.5h5.4",
  left: "m9.8 4-4 4 4 4",
  merge:
    "M4.5 2a1.6 1.6 0 1 0 .01 0M4.5 5.2V14M12 7.9a1.6 1.6 0 1 0 .01 0M4.5 5.2c.5 3 3 4.3 5.9 4.3",
  message: "M2.5 3.2h11v7.6H7.5L4.7 13.3v-2.5H2.5z",
  minus: "M3.5 8h9",
  more: "M3.5 7.6a.4.4 0 1 0 .01 0M8 7.6a.4.4 0 1 0 .01 0M12.5 7.6a.4.4 0 1 0 .01 0",
  paste: "M5.5 3.5h-2v10h9v-10h-2M5.5 2.3h5v2.5h-5z",
  pencil: "m2.8 13.2.6-3L10.8 2.8l2.4 2.4-7.4 7.4zM9.2 4.4l2.4 2.4",
  play: "M5 3.2 12.5 8 5 12.8z",
  plus: "M8 3.2v9.6M3.2 8h9.6",
  pond: "M1.8 5.6c2-2.3 4.1-2.3 6.2 0s4.2 2.3 6.2 0M1.8 10.4c2-2.3 4.1-2.3 6.2 0s4.2 2.3 6.2 0",
  pull:
    "M4 2.3a1.6 1.6 0 1 0 .01 0M4 5.5v8M12 10.5a1.6 1.6 0 1 0 .01 0M12 10.5V6a2 2 0 0 0-2-2H8.2M9.6 2.3 8 4l1.6 1.7",
  push: "M8 10.5V2.7M4.8 5.8 8 2.6l3.2 3.2M2.8 10.5v2.8h10.4v-2.8",
  refresh: "M2.9 9.3a5.3 5.3 0 1 0 .6-4.1M2.7 2.5v3.2h3.2",
  right: "m6.2 4 4 4-4 4",
  search: "M7.1 2.5a4.6 4.6 0 1 0 .01 0M10.5 10.5l3 3",
  send: "M13.8 2.2 2 6.8l4.9 2.3L9.2 14zM13.8 2.2 6.9 9.1",
  shield: "M8 2 13 3.8v4c0 3-2 5-5 6.2-3-1.2-5-3.2-5-6.2v-4z",
  sliders:
    "M2.3 5h6M11.7 5h2M10 3.3a1.7 1.7 0 1 0 .01 0M2.3 11h2M7.7 11h6M6 9.3a1.7 1.7 0 1 0 .01 0",
  stop: "M5 4h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1H5a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1z",
  terminal: "m3 4.5 3.5 3.5L3 11.5M8.5 11.7H13",
  text: "M3.5 5V3.5h9V5M8 3.5v9M6.2 12.5h3.6",
  trash: "M2.8 4.3h10.4M6 4.3V2.5h4v1.8M4.1 4.3l.6 9.2h6.6l.6-9.2",
  up: "m4 9.8 4-4 4 4",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name, size = 16 }: { name: IconName; size?: number }): JSX.Element {
  return (
    <svg class="icon" width={size} height={size} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
