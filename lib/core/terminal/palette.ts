/** The terminal's colours, in the shape of an xterm.js theme. The window draws them, and the daemon reports them. */

/** In the order of their palette indexes, 0 to 15. */
export const ANSI_NAMES = [
  "black",
  "red",
  "green",
  "yellow",
  "blue",
  "magenta",
  "cyan",
  "white",
  "brightBlack",
  "brightRed",
  "brightGreen",
  "brightYellow",
  "brightBlue",
  "brightMagenta",
  "brightCyan",
  "brightWhite",
] as const;

/** Each colour is `#rrggbb`. */
export type Palette = Record<
  | "background"
  | "foreground"
  | "cursor"
  | "cursorAccent"
  | "selectionBackground"
  | (typeof ANSI_NAMES)[number],
  string
>;

export const PALETTES: { light: Palette; dark: Palette } = {
  light: {
    background: "#ffffff",
    foreground: "#22272f",
    cursor: "#0f7b74",
    cursorAccent: "#ffffff",
    selectionBackground: "#c4e2ee",
    black: "#22272f",
    red: "#c22f3a",
    green: "#1d7a3e",
    yellow: "#8a6100",
    blue: "#1f5fc4",
    magenta: "#8c42b8",
    cyan: "#0e7482",
    white: "#b4bbc6",
    brightBlack: "#646d7b",
    brightRed: "#d23a45",
    brightGreen: "#238545",
    brightYellow: "#9a6c00",
    brightBlue: "#2f70d8",
    brightMagenta: "#9d52cb",
    brightCyan: "#11808f",
    brightWhite: "#e9ecf1",
  },
  dark: {
    background: "#14171c",
    foreground: "#d9dee7",
    cursor: "#6fd3c7",
    cursorAccent: "#14171c",
    selectionBackground: "#2c4557",
    black: "#2a303a",
    red: "#f0787f",
    green: "#7fcf8f",
    yellow: "#e5c076",
    blue: "#76aef5",
    magenta: "#c89bf0",
    cyan: "#66c9d4",
    white: "#c3cad6",
    brightBlack: "#7f8a9b",
    brightRed: "#ff9a9f",
    brightGreen: "#a0e5ad",
    brightYellow: "#f5d899",
    brightBlue: "#9cc6ff",
    brightMagenta: "#ddb9ff",
    brightCyan: "#8fe1ea",
    brightWhite: "#f5f7fa",
  },
};
