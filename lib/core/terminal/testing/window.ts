// @ts-nocheck Test support goes without types, as the tests do.
import headless from "@xterm/headless";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { HISTORY_LINES } from "../../../base/limits.ts";

/**
 * An unmodified xterm.js, set up as the window's is. It is the tests' oracle, so it reads its own
 * state and shares no code with the product.
 */
export class Window {
  xterm;
  /** What it sent in reply to output. */
  replies = "";
  resets = 0;
  received = 0;
  #links = new Map();

  constructor(size = { cols: 80, rows: 24 }) {
    this.xterm = new headless.Terminal({
      ...size,
      scrollback: HISTORY_LINES,
      allowProposedApi: true,
      logLevel: "off",
    });
    this.xterm.loadAddon(new Unicode11Addon());
    this.xterm.unicode.activeVersion = "11";
    this.xterm.onData((reply) => this.replies += reply);
    // xterm.js forgets a link's address when the row that opened it goes, even if cells still use it.
    const service = this.xterm._core._oscLinkService;
    const register = service.registerLink.bind(service);
    service.registerLink = (link) => {
      const id = register(link);
      this.#links.set(id, `${link.id ?? ""}@${link.uri}`);
      return id;
    };
  }

  reset({ cols, rows }) {
    this.resets++;
    this.xterm.reset();
    this.xterm.resize(cols, rows);
  }

  data(bytes) {
    this.received += bytes.length;
    this.xterm._core._inputHandler.parse(bytes);
  }

  /** Scrollback and screen as text, without trailing blanks. */
  lines() {
    const buffer = this.xterm.buffer.active;
    const lines = Array.from(
      { length: buffer.length },
      (_, y) => buffer.getLine(y).translateToString().replace(/ +$/, ""),
    );
    while (lines.at(-1) === "") lines.pop();
    return lines;
  }

  /** Everything that shows, and everything that changes what later output or input does. */
  state() {
    const { buffer, modes, options, cols, rows, _core: core } = this.xterm;
    const page = (view, inner) => ({
      rows: Array.from({ length: view.length }, (_, y) => this.#row(view, y)),
      region: [inner.scrollTop, inner.scrollBottom],
      tabs: Object.keys(inner.tabs).filter((x) => x < cols),
      saved: [
        Math.min(inner.savedX, cols - 1),
        Math.min(Math.max(inner.savedY - inner.ybase, 0), rows - 1),
        this.#style(inner.savedCurAttrData, false),
        inner.savedCharset,
      ],
    });
    const { cursorStyle, cursorBlink } = core.coreService.decPrivateModes;
    const { charset, glevel, _charsets: slots } = core._charsetService;
    return {
      normal: page(buffer.normal, core.buffers.normal),
      alternate: buffer.active.type === "alternate" && page(buffer.alternate, core.buffers.alt),
      cursor: [
        Math.min(buffer.active.cursorX, cols),
        buffer.active.cursorY,
        core.coreService.isCursorHidden,
        cursorStyle,
        cursorBlink,
      ],
      pen: this.#style(core._inputHandler._curAttrData),
      charsets: [charset, glevel, slots[0], slots[1], slots[2], slots[3]],
      modes: [modes, core.coreMouseService.activeEncoding, options.convertEol, options.cursorBlink],
    };
  }

  #row(view, y) {
    const line = view.getLine(y);
    // Nothing lies above the first row for it to continue.
    let text = line.isWrapped && y > 0 ? "↪" : "|";
    let previous = "";
    for (let x = 0; x < this.xterm.cols;) {
      const cell = line.getCell(x);
      const fits = x + cell.getWidth() <= this.xterm.cols;
      const style = cell.getChars() && fits
        ? this.#style(cell)
        : describe({ bg: colour(cell.getBgColorMode(), cell.getBgColor()) });
      if (style !== previous) text += `<${previous = style}>`;
      text += fits && cell.getChars() || " ";
      x += cell.getWidth() || 1;
    }
    return text;
  }

  #style(cell, withExtras = true) {
    const extended = withExtras && cell.hasExtendedAttrs()
      ? cell.extended
      : { urlId: 0, underlineColor: 0 };
    const flags = [
      "Bold",
      "Dim",
      "Italic",
      "Blink",
      "Inverse",
      "Invisible",
      "Strikethrough",
      "Overline",
      "Protected",
    ];
    return describe({
      fg: colour(cell.getFgColorMode(), cell.getFgColor()),
      bg: colour(cell.getBgColorMode(), cell.getBgColor()),
      flags: flags.filter((flag) => cell[`is${flag}`]()).join("+"),
      underline: cell.isUnderline() && (extended.underlineStyle || 1),
      underlineColour: extended.underlineColor &&
        colour(cell.getUnderlineColorMode(), cell.getUnderlineColor()),
      link: extended.urlId && this.#links.get(extended.urlId),
    });
  }
}

function colour(mode, value) {
  return mode && `${mode >> 24}/${value}`;
}

function describe(fields) {
  return Object.entries(fields).filter(([, value]) => value).map((pair) => pair.join("=")).join(
    " ",
  );
}
