/**
 * The private objects behind a terminal of @xterm/headless. The differential tests fail when a new
 * version changes them.
 */
import type { Terminal as Xterm } from "@xterm/headless";
// The package's `module` field names a file that it does not ship, which stops `deno bundle`.
import headless from "@xterm/headless/lib-headless/xterm-headless.js";
import { HISTORY_LINES } from "../../base/limits.ts";
import { capMarks } from "./cap_marks.ts";
import { BG, CELL_WORDS, CONTENT, TAB_WIDTH } from "./cell.ts";
import { GROUND, type Parts, QuickParser } from "./quick_parser.ts";
import type { Size } from "./types.ts";
import { UNICODE } from "./unicode.ts";

/** An OSC 8 link with a longer payload stays plain text. */
const MAX_LINK_LENGTH = 4096;

/** How text is drawn. `link` is an OSC 8 payload, or empty. */
export interface Pen {
  fg: number;
  bg: number;
  underline: number;
  link: string;
}

/** One row. It is valid until the emulator next changes. */
export interface Line {
  readonly length: number;
  /** Whether it continues the row above. */
  isWrapped: boolean;
  clone(): Line;
  getString(x: number): string;
  translateToString(trimRight: boolean, start: number, end: number): string;
}

interface Extended {
  _ext: number;
  _urlId: string | 0;
}

interface InnerLine extends Line {
  _data: Uint32Array;
  _extendedAttrs: Record<number, Extended>;
  resize(cols: number, fill: object): void;
}

interface Attributes {
  fg: number;
  bg: number;
  extended: Extended;
}

interface InnerBuffer {
  x: number;
  y: number;
  ybase: number;
  ydisp: number;
  scrollTop: number;
  scrollBottom: number;
  savedX: number;
  savedY: number;
  savedCurAttrData: Attributes;
  savedCharset?: object;
  tabs: Record<number, boolean | undefined>;
  lines: {
    maxLength: number;
    get(y: number): Line;
    set(y: number, line: Line): void;
    splice(at: number, remove: number, ...add: Line[]): void;
    trimStart(count: number): void;
  };
  getBlankLine(): Line;
  getNullCell(): object;
}

interface Core {
  _inputHandler: {
    parse(data: string): void;
    _curAttrData: Attributes;
    _parser: { currentState: number; precedingJoinState: number };
  };
  _bufferService: {
    buffer: InnerBuffer;
    buffers: { normal: InnerBuffer; alt: InnerBuffer };
    scroll(erase: Attributes, wrapped?: boolean): void;
  };
  _charsetService: { charset?: object; glevel: number; _charsets: (object | undefined)[] };
  _oscLinkService: {
    registerLink(link: { id?: string; uri: string }): string | 0;
    addLineToLink(): void;
  };
  coreService: {
    isCursorHidden: boolean;
    modes: { insertMode: boolean };
    decPrivateModes: {
      wraparound: boolean;
      cursorStyle?: "block" | "underline" | "bar";
      cursorBlink?: boolean;
    };
  };
  coreMouseService: { activeEncoding: "DEFAULT" | "SGR" | "SGR_PIXELS" };
  optionsService: { rawOptions: { scrollback: number } };
}

/** The normal or the alternate screen. A character set is named by its designator, as in `ESC ( 0`. */
export interface Page {
  lines: Line[];
  /** `x` equals the width when the next character will wrap. */
  cursor: { x: number; y: number };
  region: { top: number; bottom: number };
  tabs: number[];
  saved: { x: number; y: number; pen: Pen; charset: string };
}

/** What a redraw needs and the public API does not show. */
export interface HiddenState {
  normal: Page;
  alternate: Page | null;
  pen: Pen;
  charsets: { slots: string[]; slot: number; inUse: string };
  cursor: { hidden: boolean; style?: "block" | "underline" | "bar"; blinks?: boolean };
  mouseEncoding: "DEFAULT" | "SGR" | "SGR_PIXELS";
  /** The width of the character before the cursor if a combining mark would join it, else 0. */
  joinWidth: number;
}

export function cellsOf(line: Line): Uint32Array {
  return (line as InnerLine)._data;
}

export function penAt(line: Line, x: number): Pen {
  const { _data: cells, _extendedAttrs: extras } = line as InnerLine;
  const bg = cells[x * CELL_WORDS + 2];
  return toPen(cells[x * CELL_WORDS + 1], bg, bg & BG.extended ? extras[x] : undefined);
}

function toPen(fg: number, bg: number, extended?: Extended): Pen {
  return {
    fg: fg | 0,
    bg: bg & ~BG.extended,
    underline: extended?._ext ?? 0,
    link: extended?._urlId || "",
  };
}

/** An xterm.js terminal that parses at once and keeps no scrollback: rows that leave go to `onLeave`. */
export class Emulator {
  readonly xterm: Xterm;
  #core: Core;
  #parser: QuickParser;
  #onLeave: (line: Line) => void;
  /** How many rows of scrollback a viewer has. */
  #above = 0;

  constructor(size: Size, onLeave: (line: Line) => void) {
    this.xterm = new headless.Terminal({
      cols: size.cols,
      rows: size.rows,
      scrollback: 0,
      allowProposedApi: true,
      logLevel: "off",
      windowOptions: { getWinSizeChars: true },
    });
    this.xterm.unicode.register(UNICODE);
    this.xterm.unicode.activeVersion = UNICODE.version;
    this.#core = (this.xterm as unknown as { _core: Core })._core;
    this.#parser = new QuickParser(this.#core as unknown as Parts);
    this.#onLeave = onLeave;
    capMarks(this.xterm);

    const buffers = this.#core._bufferService;
    const scroll = buffers.scroll.bind(buffers);
    buffers.scroll = (erase, wrapped) => {
      const { buffer } = buffers;
      if (buffer === this.#normal && buffer.scrollTop === 0) {
        onLeave(buffer.lines.get(0));
        this.#scrolled(1);
      }
      scroll(erase, wrapped);
    };

    // xterm.js numbers links in a table that grows while a row is redrawn in place. Here a link's
    // "number" is its text, which lives exactly as long as its cells.
    this.#core._oscLinkService.addLineToLink = () => {};
    this.#core._oscLinkService.registerLink = ({ id, uri }) => {
      const link = `${id === undefined ? "" : `id=${id}`};${uri}`;
      return link.length > MAX_LINK_LENGTH ? 0 : link;
    };
  }

  get #normal(): InnerBuffer {
    return this.#core._bufferService.buffers.normal;
  }

  /** `bytes` must hold whole characters: xterm.js loses some that are split. */
  parse(bytes: Uint8Array | string): void {
    if (typeof bytes === "string") this.#core._inputHandler.parse(bytes);
    else this.#parser.parse(bytes);
  }

  /** Calls `listener` when the program erases the scrollback, with ED 3 or RIS. */
  onEraseHistory(listener: () => void): void {
    const erase = (): boolean => {
      this.#normal.savedY += this.#above;
      this.#above = 0;
      listener();
      return false;
    };
    const { parser, buffer } = this.xterm;
    parser.registerEscHandler({ final: "c" }, erase);
    for (const prefix of [undefined, "?"]) {
      parser.registerCsiHandler(
        { prefix, final: "J" },
        ([what]) => what === 3 && buffer.active.type === "normal" && erase(),
      );
    }
  }

  lines(): Line[] {
    return this.#linesOf(this.#core._bufferService.buffer);
  }

  /** Whether the cursor starts a blank bottom row, with nothing set that changes how lines print. */
  isAtFreshLine(): boolean {
    const { _bufferService: { buffer }, _inputHandler, _charsetService, coreService } = this.#core;
    const bottom = this.xterm.rows - 1;
    if (buffer !== this.#normal || buffer.x !== 0 || buffer.y !== bottom) return false;
    if (_inputHandler._parser.currentState !== GROUND) return false;
    if (buffer.scrollTop !== 0 || buffer.scrollBottom !== bottom) return false;
    if (coreService.modes.insertMode || !coreService.decPrivateModes.wraparound) return false;
    const { fg, bg, extended } = _inputHandler._curAttrData;
    if (fg || bg || extended._ext || extended._urlId || _charsetService.charset) return false;
    const line = buffer.lines.get(bottom);
    if (line.isWrapped || _charsetService._charsets[0]) return false;
    const cells = cellsOf(line);
    for (let x = 0, at = 0; x < line.length; x++, at += CELL_WORDS) {
      if (cells[at] !== 1 << CONTENT.widthShift || cells[at + 1] || cells[at + 2]) return false;
      if (x > 0 && !buffer.tabs[x] === (x % TAB_WIDTH === 0)) return false;
    }
    return true;
  }

  /**
   * From a fresh line, acts as if `rows` rows had been printed and had scrolled away unseen. The
   * rows above the cursor leave, and the cursor is then at the top of a blank screen.
   */
  skipRows(rows: number): void {
    const buffer = this.#normal;
    for (let y = 0; y < buffer.y; y++) {
      this.#onLeave(buffer.lines.get(y));
      buffer.lines.set(y, buffer.getBlankLine());
    }
    this.#scrolled(buffer.y + rows);
    buffer.y = 0;
  }

  /** Resizes and reflows as if `above` were its scrollback. Rows that end up above the screen leave. */
  resize(size: Size, above: Line[]): void {
    const buffer = this.#normal;
    const options = this.#core.optionsService.rawOptions;
    options.scrollback = above.length + HISTORY_LINES;
    buffer.lines.maxLength = this.xterm.rows + options.scrollback;
    buffer.lines.splice(0, 0, ...above);
    buffer.ybase = buffer.ydisp = above.length;
    buffer.savedY += above.length;

    this.xterm.resize(size.cols, size.rows);

    for (let y = 0; y < buffer.ybase; y++) this.#onLeave(buffer.lines.get(y));
    this.#above = Math.max(0, Math.min(HISTORY_LINES, this.#above + buffer.ybase - above.length));
    buffer.lines.trimStart(buffer.ybase);
    buffer.savedY -= buffer.ybase;
    buffer.ybase = buffer.ydisp = options.scrollback = 0;
    buffer.lines.maxLength = size.rows;
    // xterm.js leaves an unused alternate screen too long, and ED 1 in its last cell then throws.
    this.#core._bufferService.buffers.alt.lines.maxLength = size.rows;
  }

  hiddenState(): HiddenState {
    const { _bufferService: { buffer }, _inputHandler, _charsetService, coreService } = this.#core;
    const { fg, bg, extended } = _inputHandler._curAttrData;
    const { cursorStyle: style, cursorBlink: blinks } = coreService.decPrivateModes;
    return {
      normal: this.#page(this.#normal),
      alternate: buffer === this.#normal ? null : this.#page(buffer),
      // Restoring the cursor can leave a link open that marks nothing.
      pen: toPen(fg, bg, bg & BG.extended ? extended : { _ext: extended._ext, _urlId: 0 }),
      charsets: {
        slots: [0, 1, 2, 3].map((slot) => Emulator.#designator(_charsetService._charsets[slot])),
        slot: _charsetService.glevel,
        inUse: Emulator.#designator(_charsetService.charset),
      },
      cursor: { hidden: coreService.isCursorHidden, style, blinks },
      mouseEncoding: this.#core.coreMouseService.activeEncoding,
      joinWidth: _inputHandler._parser.precedingJoinState >> 1 & 3,
    };
  }

  /** In xterm.js a saved cursor moves up with its row until the scrollback is full. */
  #scrolled(rows: number): void {
    const growth = Math.min(rows, HISTORY_LINES - this.#above);
    this.#above += growth;
    this.#normal.savedY -= growth;
  }

  #linesOf(buffer: InnerBuffer): Line[] {
    const { cols, rows } = this.xterm;
    return Array.from({ length: rows }, (_, y) => {
      const line = buffer.lines.get(buffer.ybase + y);
      if (line.length === cols) return line;
      // The alternate screen keeps the cells that a resize hid.
      const visible = line.clone() as InnerLine;
      visible.resize(cols, buffer.getNullCell());
      return visible;
    });
  }

  #page(buffer: InnerBuffer): Page {
    return {
      lines: this.#linesOf(buffer),
      cursor: { x: Math.min(buffer.x, this.xterm.cols), y: buffer.y },
      region: { top: buffer.scrollTop, bottom: buffer.scrollBottom },
      tabs: Object.keys(buffer.tabs).map(Number).filter((x) => x < this.xterm.cols),
      saved: {
        x: buffer.savedX,
        y: Math.max(0, buffer.savedY - buffer.ybase),
        pen: toPen(buffer.savedCurAttrData.fg, buffer.savedCurAttrData.bg),
        charset: Emulator.#designator(buffer.savedCharset),
      },
    };
  }

  static #designators?: Map<object | undefined, string>;

  /** xterm.js keeps a character set's table and not its name, so this asks it for each table once. */
  static #designator(charset?: object): string {
    if (!charset) return "B";
    if (!Emulator.#designators) {
      const probe = new Emulator({ cols: 2, rows: 1 }, () => {});
      Emulator.#designators = new Map([..."0A4C5RQKYE6ZH7="].map((name) => {
        probe.parse(`\x1b(${name}`);
        return [probe.#core._charsetService.charset, name];
      }));
      probe.xterm.dispose();
    }
    return Emulator.#designators.get(charset) ?? "B";
  }
}
