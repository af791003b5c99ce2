/** Private API of @xterm/headless, as in xterm_internals.ts. The differential tests guard it. */
import { BG, CELL_WORDS, COLOUR, CONTENT } from "./cell.ts";
import { codeAt, sizeOf, UNICODE } from "./unicode.ts";

const TAB = 0x09;
const LF = 0x0a;
const CR = 0x0d;
const ESC = 0x1b;
const SPACE = 0x20;
const DEL = 0x7f;
const BOM = 0xfeff;
const CSI = 0x5b;
const EL = 0x4b;
const SGR = 0x6d;
const PRIVATE = 0x3f;
/** A larger parameter is left to xterm.js, which caps it. */
const MAX_PARAMETER = 99_999;
const NARROW = 1 << CONTENT.widthShift;
/** The parser's state outside any sequence. */
export const GROUND = 0;

interface Parameters {
  params: Int32Array;
  length: number;
  reset(): void;
  addParam(value: number): void;
}

interface Row {
  isWrapped: boolean;
  _data: Uint32Array;
  _extendedAttrs: Record<number, object>;
}

/** What this needs of xterm.js's core. */
export interface Parts {
  _inputHandler: {
    parse(data: Uint8Array): void;
    print(codes: Uint32Array, start: number, end: number): void;
    lineFeed(): void;
    tab(): void;
    charAttributes(parameters: Parameters): void;
    _curAttrData: { fg: number; bg: number; extended: { _ext: number; _urlId: string | 0 } };
    _parser: {
      currentState: number;
      /** The last character's width, shifted left by one, if a combining mark would join it. */
      precedingJoinState: number;
      _params: Parameters;
      _csiHandlers: Record<number, ((parameters: Parameters) => boolean)[] | undefined>;
    };
  };
  _bufferService: {
    cols: number;
    buffer: { x: number; y: number; ybase: number; lines: { get(y: number): Row } };
  };
  _charsetService: { charset?: object };
  coreService: {
    modes: { insertMode: boolean };
    decPrivateModes: { wraparound: boolean; origin: boolean };
  };
}

const oneCode = new Uint32Array(1);

/** Whether column `x` is in the middle of a wide character. */
function cutsWide(cells: Uint32Array, x: number): boolean {
  return x > 0 && cells[(x - 1) * CELL_WORDS] >> CONTENT.widthShift === 2;
}

/**
 * Does what xterm.js's parser would, several times quicker. It writes text and erases lines
 * straight in the cells, calls xterm.js's own handlers for other controls, and gives it whatever
 * is rare. Each method below returns where it stopped, which is `at` if it took nothing.
 */
export class QuickParser {
  #core: Parts;
  #handler: Parts["_inputHandler"];
  #parser: Parts["_inputHandler"]["_parser"];
  #buffers: Parts["_bufferService"];
  /** The cursor's row is known to be blank from this column on. grep and gcc erase after each word. */
  #blankFrom = 0;

  constructor(core: Parts) {
    this.#core = core;
    this.#handler = core._inputHandler;
    this.#parser = core._inputHandler._parser;
    this.#buffers = core._bufferService;
  }

  /** `bytes` must be valid UTF-8. */
  parse(bytes: Uint8Array): void {
    const parser = this.#parser;
    this.#forgetBlanks();
    for (let at = 0; at < bytes.length;) {
      const byte = bytes[at];
      let end = at;
      if (parser.currentState === GROUND) {
        if (byte < SPACE) {
          end = byte === ESC ? this.#sequence(bytes, at) : this.#control(byte, at);
          if (end > at) parser.precedingJoinState = 0;
        } else if (this.#printsAsUsual()) end = this.#text(bytes, at);
        else return this.#handler.parse(bytes.subarray(at));
      }
      at = end > at ? end : this.#handOver(bytes, at);
    }
  }

  #printsAsUsual(): boolean {
    const { _charsetService, coreService: { modes, decPrivateModes } } = this.#core;
    return !_charsetService.charset && !modes.insertMode && decPrivateModes.wraparound;
  }

  #forgetBlanks(): void {
    this.#blankFrom = this.#buffers.cols;
  }

  #handOver(bytes: Uint8Array, at: number): number {
    let end = at + 1;
    while (end < bytes.length && bytes[end] !== ESC && bytes[end] !== CR) end++;
    this.#handler.parse(bytes.subarray(at, end));
    this.#forgetBlanks();
    return end;
  }

  #control(byte: number, at: number): number {
    if (byte === CR) this.#buffers.buffer.x = 0;
    else if (byte === TAB) this.#handler.tab();
    else if (byte === LF) {
      this.#handler.lineFeed();
      this.#forgetBlanks();
    } else return at;
    return at + 1;
  }

  /** Prints as far as the row's end, or the first character that needs xterm.js. */
  #text(bytes: Uint8Array, at: number): number {
    const { buffer, cols } = this.#buffers;
    const { fg, bg, extended } = this.#handler._curAttrData;
    const row = buffer.lines.get(buffer.ybase + buffer.y);
    const cells = row._data;
    const from = buffer.x;
    const length = bytes.length | 0;
    const rowEnd = cols * CELL_WORDS;
    let cell = from * CELL_WORDS;
    if (cutsWide(cells, from)) return at;
    let lastWidth = 0;
    let unusual = 0;
    while (at < length) {
      let code = bytes[at];
      if (code < DEL) {
        if (code < SPACE) break;
        at++;
        if (cell >= rowEnd) {
          unusual = code;
          break;
        }
        cells[cell] = code | NARROW;
        cells[cell + 1] = fg;
        cells[cell + 2] = bg;
        cell += CELL_WORDS;
        lastWidth = 1;
        continue;
      }
      const size = sizeOf(code);
      if (code === DEL || at + size > length) break;
      code = codeAt(bytes, at, at + size);
      if (code < 0xa0 || code === BOM) break;
      at += size;
      const width = UNICODE.wcwidth(code);
      if (width === 0 || cell + width * CELL_WORDS > rowEnd) {
        unusual = code;
        break;
      }
      for (let i = 0; i < width; i++, cell += CELL_WORDS) {
        cells[cell] = i === 0 ? code | width << CONTENT.widthShift : 0;
        cells[cell + 1] = fg;
        cells[cell + 2] = bg;
      }
      lastWidth = width;
    }
    if (lastWidth > 0) {
      let x = buffer.x = cell / CELL_WORDS | 0;
      // What is left of a wide character whose first half was overwritten.
      if (cell < rowEnd && cells[cell] === 0) {
        cells[cell] = NARROW;
        cells[cell + 1] = fg;
        cells[cell + 2] = bg;
        x++;
      }
      if (bg & BG.extended) { for (let i = from; i < x; i++) row._extendedAttrs[i] = extended; }
      if (x > this.#blankFrom) this.#blankFrom = x;
      this.#parser.precedingJoinState = lastWidth << 1;
    }
    if (unusual) {
      oneCode[0] = unusual;
      this.#handler.print(oneCode, 0, 1);
      this.#forgetBlanks();
    }
    return at;
  }

  /** Takes a CSI sequence that has only numbers, after a `?` or not. */
  #sequence(bytes: Uint8Array, start: number): number {
    const length = bytes.length | 0;
    if (start + 2 >= length || bytes[start + 1] !== CSI) return start;
    const prefix = bytes[start + 2] === PRIVATE ? PRIVATE : 0;
    const parameters = this.#parser._params;
    parameters.reset();
    let value = 0;
    for (let at = start + (prefix ? 3 : 2); at < length && value <= MAX_PARAMETER;) {
      const byte = bytes[at++];
      if (byte >= 0x30 && byte <= 0x39) {
        value = value * 10 + byte - 0x30;
        continue;
      }
      parameters.addParam(value);
      value = 0;
      if (byte === 0x3b) continue;
      if (byte < 0x40 || byte >= DEL) break;
      this.#dispatch(prefix << 8 | byte, parameters);
      return at;
    }
    return start;
  }

  #dispatch(name: number, parameters: Parameters): void {
    const first = parameters.params[0];
    if (name === SGR) {
      const pen = this.#handler._curAttrData;
      const resets = first === 0 && parameters.length === 1;
      if (resets && !pen.extended._ext && !pen.extended._urlId) pen.fg = pen.bg = 0;
      else this.#handler.charAttributes(parameters);
    } else if (name !== EL || (first !== 0 && first !== 2) || !this.#erase(first === 2)) {
      const handlers = this.#parser._csiHandlers[name];
      for (let i = handlers?.length ?? 0; i > 0 && handlers![--i](parameters) !== true;);
      this.#forgetBlanks();
    }
  }

  /** Erases the whole row or its rest. Returns false if that needs xterm.js. */
  #erase(whole: boolean): boolean {
    const { buffer, cols } = this.#buffers;
    const row = buffer.lines.get(buffer.ybase + buffer.y);
    const cells = row._data;
    const from = whole ? 0 : buffer.x;
    if (buffer.x > cols || cutsWide(cells, from) || cutsWide(cells, cols)) return false;
    if (this.#handler._curAttrData.bg & COLOUR.all) return false;
    if (this.#core.coreService.decPrivateModes.origin) return false;
    const end = this.#blankFrom * CELL_WORDS;
    for (let cell = from * CELL_WORDS; cell < end; cell += CELL_WORDS) {
      cells[cell] = NARROW;
      cells[cell + 1] = cells[cell + 2] = 0;
    }
    if (from < this.#blankFrom) this.#blankFrom = from;
    if (from === 0) row.isWrapped = false;
    return true;
  }
}
