/** The daemon alone answers a program's questions, so the window's terminal must stay silent. */

interface SequenceId {
  prefix?: string;
  intermediates?: string;
  final: string;
}

/** The part of an xterm.js terminal that `silenceQueries` needs. */
interface Parsing {
  parser: {
    registerCsiHandler(
      id: SequenceId,
      handler: (params: (number | number[])[]) => boolean,
    ): unknown;
    registerDcsHandler(id: SequenceId, handler: () => boolean): unknown;
    registerOscHandler(id: number, handler: (payload: string) => boolean): unknown;
  };
}

const CSI_QUERIES: SequenceId[] = [
  { final: "c" }, // DA1
  { prefix: ">", final: "c" }, // DA2
  { prefix: "=", final: "c" }, // DA3
  { final: "n" }, // DSR and CPR
  { prefix: "?", final: "n" },
  { intermediates: "$", final: "p" }, // DECRQM
  { prefix: "?", intermediates: "$", final: "p" },
  { prefix: ">", final: "q" }, // XTVERSION
  { prefix: "?", final: "u" }, // kitty keyboard flags
  { prefix: "?", final: "S" }, // XTSMGRAPHICS
];

const DCS_QUERIES: SequenceId[] = [
  { intermediates: "$", final: "q" }, // DECRQSS
  { intermediates: "+", final: "q" }, // XTGETTCAP
];

const WINDOW_REPORTS = [11, 13, 14, 15, 16, 18, 19, 20, 21];

/** Palette entry, foreground, background and cursor. */
const COLOUR_COMMANDS = [4, 10, 11, 12];

const CLIPBOARD_COMMAND = 52;

/**
 * Makes `xterm` send nothing in reply to output. Call it once, after loading any addon.
 *
 * The commands that ask for a colour also set one. Both forms are dropped, so that the colours
 * which the daemon reports are always the ones that the window draws.
 */
export function silenceQueries(xterm: Parsing): void {
  const { parser } = xterm;
  for (const id of CSI_QUERIES) parser.registerCsiHandler(id, () => true);
  for (const id of DCS_QUERIES) parser.registerDcsHandler(id, () => true);
  for (const id of COLOUR_COMMANDS) parser.registerOscHandler(id, () => true);
  parser.registerCsiHandler({ final: "t" }, ([action]) => WINDOW_REPORTS.includes(Number(action)));
  parser.registerOscHandler(CLIPBOARD_COMMAND, (payload) => payload.endsWith(";?"));
}
