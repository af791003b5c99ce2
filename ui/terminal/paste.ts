const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";

/**
 * What a terminal receives when `text` is pasted. Control characters other than tabs and line
 * ends are dropped, so the text can neither close its bracket nor press a key.
 */
export function pasteSequence(text: string, bracketed: boolean): string {
  const plain = text.replace(/\r?\n/g, "\r").replace(/[^\P{Cc}\t\r]/gu, "");
  return bracketed && plain ? PASTE_START + plain + PASTE_END : plain;
}
