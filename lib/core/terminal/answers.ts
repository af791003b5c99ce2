import type { Terminal as Xterm } from "@xterm/headless";
import { VERSION } from "../../base/version.ts";
import { reportFaults } from "./report_faults.ts";
import { ANSI_NAMES, type Palette, PALETTES } from "./palette.ts";
import type { Answerers } from "./types.ts";

/** OSC 10, 11 and 12, in order. One command may ask for several: `10;?;?`. */
const SPECIAL_COLOURS = ["foreground", "background", "cursor"] as const;
const THEME_REPORTS = 2031;

/**
 * Sends `answer` the reply to each query, in the order of the queries. xterm.js itself replies to
 * DA1, DA2, DSR, CPR, DECRQM, DECRQSS and the size in characters. Call the result when the theme
 * has changed, to tell a program that has asked to know.
 */
export function answerQueries(
  xterm: Xterm,
  answerers: Answerers,
  answer: (text: string) => void,
): () => void {
  const { parser } = xterm;
  const isDark = (): boolean => answerers.dark?.() ?? true;
  const palette = (): Palette => PALETTES[isDark() ? "dark" : "light"];
  const reply = (text: string | void): true => {
    if (text) answer(text);
    return true;
  };

  const theme = () => `\x1b[?997;${isDark() ? 1 : 2}n`;
  let followsTheme = false;
  for (const final of ["h", "l"]) {
    parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
      if (modes.includes(THEME_REPORTS)) followsTheme = final === "h";
      return false;
    });
  }

  xterm.onData(answer);
  parser.registerCsiHandler(
    { prefix: "=", final: "c" },
    ([kind]) => !kind && reply("\x1bP!|00000000\x1b\\"),
  );
  parser.registerCsiHandler(
    { prefix: ">", final: "q" },
    ([kind]) => !kind && reply(`\x1bP>|Pond ${VERSION}\x1b\\`),
  );
  parser.registerCsiHandler(
    { prefix: "?", final: "n" },
    ([kind]) => kind === 996 && reply(theme()),
  );

  parser.registerOscHandler(4, (payload) => {
    const fields = payload.split(";");
    for (let i = 0; i + 1 < fields.length; i += 2) {
      const index = /^\d+$/.test(fields[i]) ? Number(fields[i]) : Infinity;
      if (index < 256 && fields[i + 1] === "?") {
        answer(report(`4;${index}`, indexed(palette(), index)));
      }
    }
    return true;
  });
  SPECIAL_COLOURS.forEach((_, first) => {
    parser.registerOscHandler(10 + first, (payload) => {
      payload.split(";", SPECIAL_COLOURS.length - first).forEach((field, i) => {
        if (field === "?") {
          answer(report(`${10 + first + i}`, channels(palette()[SPECIAL_COLOURS[first + i]])));
        }
      });
      return true;
    });
  });

  for (const [id, handler] of Object.entries(answerers.osc ?? {})) {
    parser.registerOscHandler(Number(id), (payload) => reply(reportFaults(() => handler(payload))));
  }
  return () => void (followsTheme && answer(theme()));
}

function report(command: string, rgb: number[]): string {
  const hex = rgb.map((channel) => channel.toString(16).padStart(2, "0").repeat(2));
  return `\x1b]${command};rgb:${hex.join("/")}\x1b\\`;
}

function channels(colour: string): number[] {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

/** The 16 named colours, then a cube of side 6, then 24 greys. */
function indexed(palette: Palette, index: number): number[] {
  if (index < 16) return channels(palette[ANSI_NAMES[index]]);
  if (index >= 232) return new Array<number>(3).fill(8 + (index - 232) * 10);
  return [36, 6, 1].map((step) => Math.floor((index - 16) / step) % 6).map((level) =>
    level && 55 + level * 40
  );
}
