import type { Basics } from "./basics.ts";
import type { Roles } from "./roles.ts";

/** Text, or an element's line and what is inside it. */
type Item = string | { line: string; items: Item[]; isCell?: boolean };

interface Outline {
  text: string;
  /** The first reference that is still unused. */
  nextRef: number;
  isCut: boolean;
}

/** Writes a document as a compact accessibility tree. Runs in the page: see kit.ts. */
export function outlines(kit: Basics & Roles) {
  const MAX_NAME_LENGTH = 200;
  const MAX_VALUE_LENGTH = 2000;
  const MAX_OPTIONS_SHOWN = 60;
  const MAX_DEPTH = 400;
  const MAX_JOINED_LENGTH = 400;
  /** Ends a run of text. No page can make one, since its white space is collapsed. */
  const BREAK = "\n";
  const NAMED_BY_CONTENT = /^(button|link|heading|tab|option|checkbox|radio|switch|menuitem\w*)$/;
  const REFERRED = /^(iframe|canvas|video|audio|main|navigation|form|\w*dialog|table|grid)$/;
  const OPAQUE = /^(input|textarea|select|svg|img|canvas|video|audio|iframe|frame)$/;

  const quote = (text: string, max = Infinity) =>
    JSON.stringify(text.length > max ? `${text.slice(0, max)}…` : text);
  const isText = (item: Item) => typeof item === "string";

  /** Joins neighbouring pieces of text, and drops empty ones. */
  function settled(items: Item[]): Item[] {
    const result: Item[] = [];
    let run = "";
    for (const item of [...items, BREAK]) {
      if (isText(item) && item !== BREAK) run += item;
      else {
        if ((run = kit.tidy(run))) result.push(run);
        if (item !== BREAK) result.push(item);
        run = "";
      }
    }
    return result;
  }

  function valueOf(element: Element): string {
    if (kit.takesText(element) && kit.isSecret(element)) {
      return kit.isPassword(element) ? "password" : "value hidden";
    }
    if (element instanceof HTMLSelectElement) {
      const options = [...element.options];
      const shown = options.filter(({ selected }, index) => selected || index < MAX_OPTIONS_SHOWN)
        .map(({ label, selected }) => `${selected ? "*" : ""}${quote(label, MAX_NAME_LENGTH)}`);
      return `options ${shown.join(",")}${shown.length < options.length ? ",…" : ""}`;
    }
    if (element instanceof HTMLAnchorElement) {
      const { href, origin } = element;
      const short = origin === location.origin ? href.slice(origin.length) : href;
      return /^https?:/.test(href) ? short.slice(0, MAX_NAME_LENGTH) : "";
    }
    const hasValue = kit.isField(element) ||
      element.matches("progress, meter, input:is([type=range], [type=color], [type=file])");
    const value = hasValue
      ? String((element as HTMLInputElement).value).replace("C:\\fakepath\\", "")
      : element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
    return value ? `= ${quote(value, MAX_VALUE_LENGTH)}` : "";
  }

  function write(item: Item, indent: string, lines: string[]): void {
    if (isText(item)) return void lines.push(indent + quote(item));
    const flat = (one: Item): string | null => {
      if (isText(one)) return quote(one);
      if (one.items.length === 0) return one.line.startsWith("iframe") ? null : one.line;
      const parts = one.isCell && one.line === "cell" ? one.items.map(flat) : [null];
      return parts.includes(null) ? null : parts.join(" ");
    };
    const parts = item.items.map(flat);
    const isRow = item.items.some((one) => !isText(one) && one.isCell);
    const joined = parts.join(isRow ? " | " : ", ");
    if (parts.length === 0) lines.push(indent + item.line);
    else if (!parts.includes(null) && (parts.length === 1 || joined.length < MAX_JOINED_LENGTH)) {
      lines.push(`${indent}${item.line}: ${joined}`);
    } else {
      lines.push(`${indent}${item.line}:`);
      for (const one of item.items) write(one, `${indent} `, lines);
    }
  }

  /** A frame's line ends with its reference, and its content is for the caller to put in. */
  function outline(root: Element | null, nextRef: number, maxLength: number): Outline {
    let room = maxLength;
    interface Around {
      depth: number;
      pointer: boolean;
      /** Inside a label, whose text is shown as its control's name. */
      muted: boolean;
    }

    function visitChildren(element: Element, into: Item[], around: Around, shown: boolean): void {
      const isShut = element.localName === "details" && !element.hasAttribute("open");
      for (const node of kit.childrenOf(element)) {
        if (node instanceof HTMLFormElement) visitForm(node, into, around);
        else if (node instanceof Element) visit(node, into, around);
        else if (node instanceof Text && shown && !around.muted && !isShut) {
          into.push(node.data.replace(/\s+/g, " "));
          room -= Math.min(node.data.trim().length, maxLength / 2);
        }
      }
    }

    /** A field with a name such as "matches" hides that method of its form. */
    function visitForm(form: Element, into: Item[], around: Around): void {
      try {
        visit(form, into, around);
      } catch {
        visitChildren(form, into, around, true);
      }
    }

    function visit(element: Element, into: Item[], outer: Around): void {
      if (room <= 0 || outer.depth > MAX_DEPTH) return;
      const style = getComputedStyle(element);
      const { display } = style;
      if (display !== "contents" && !element.checkVisibility()) return;
      if (element.matches("[aria-hidden=true], [inert]")) return;
      const tag = element.localName;
      const shown = style.visibility === "visible";
      const pointer = style.cursor === "pointer";
      const labelled = element instanceof HTMLLabelElement ? element.control : null;
      const namesControl = labelled?.checkVisibility() === true &&
        !labelled.matches("[aria-label], [aria-labelledby]");
      const isClickable = !namesControl &&
        ((pointer && !outer.pointer) || element.matches("[onclick], label[for], [tabindex='0']"));
      const scrolls = /auto|scroll/.test(style.overflowY) && !/^(html|body)$/.test(tag) &&
        element.scrollHeight > element.clientHeight + 1;
      let role = !shown ? "" : kit.roleOf(element);
      if (shown && !role && tag === "section" && kit.givenName(element)) role = "region";
      if (shown && !role) role = isClickable ? "clickable" : scrolls ? "scrollable" : "";
      const isControl = kit.isControl(role);
      const around = {
        depth: outer.depth + 1,
        pointer: pointer || isControl,
        muted: namesControl || (outer.muted && !isControl),
      };

      if (!role) {
        const isBlock = tag === "br" || !/^(inline|contents|ruby)/.test(display);
        const gap = isBlock ? BREAK : display.startsWith("inline-") ? " " : "";
        into.push(gap);
        if (!OPAQUE.test(tag)) visitChildren(element, into, around, shown);
        return void into.push(gap);
      }

      const hasRef = isControl || isClickable || scrolls || REFERRED.test(role);
      const ref = hasRef ? `[e${kit.refOf(element, () => nextRef++)}]` : "";
      let items: Item[] = [];
      if (!OPAQUE.test(tag) && !(role === "textbox" && kit.isSecret(element))) {
        visitChildren(element, items, around, shown);
      }
      items = settled(items);
      let name = kit.givenName(element);
      if (NAMED_BY_CONTENT.test(role) && items.every(isText)) {
        const content = items.join(" ");
        name ||= content;
        items = content === name && name.length <= MAX_NAME_LENGTH ? [] : content ? [content] : [];
      }
      if (items.length === 0) name ||= kit.tidy(element.getAttribute("title"));
      const value = valueOf(element);
      if (!ref && !name && !value && items.length === 0 && role !== "cell") return;

      const level = /^h[1-6]$/.test(tag) ? tag[1] : Number(element.getAttribute("aria-level"));
      const line = [
        role === "heading" && level ? `h${level}` : role,
        name && quote(name, MAX_NAME_LENGTH),
        ...(hasRef || role === "row" ? kit.statesOf(element) : []),
        ref,
        value,
      ].filter(Boolean).join(" ");
      room -= line.length;
      into.push({ line, items, isCell: role === "cell" });
    }

    const items: Item[] = [];
    const start = root ?? document.querySelector("dialog:modal") ?? document.body ??
      document.documentElement;
    if (start) visit(start, items, { depth: 0, pointer: false, muted: false });
    const lines: string[] = [];
    for (const item of settled(items)) write(item, "", lines);
    const text = lines.join("\n");
    return { text: text.slice(0, maxLength), nextRef, isCut: room <= 0 || text.length > maxLength };
  }

  /** Whether the text shows. What a secret field holds never counts, or it could be guessed. */
  function shows(wanted: string): boolean {
    const pieces = (node: Node): string => {
      if (node instanceof Text) return node.data;
      if (!(node instanceof Element) || OPAQUE.test(node.localName)) return "";
      const { display, visibility } = getComputedStyle(node);
      if (display !== "contents" && !node.checkVisibility()) return "";
      if (visibility !== "visible" || kit.isSecret(node)) return "";
      const text = Array.from(kit.childrenOf(node), pieces).join("");
      return display === "inline" && node.localName !== "br" ? text : ` ${text} `;
    };
    return kit.tidy(pieces(document.documentElement)).includes(kit.tidy(wanted));
  }

  return { outline, shows };
}
