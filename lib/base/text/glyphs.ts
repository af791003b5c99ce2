/** Text without what a screen may wrap, drop or draw otherwise: spaces, accents and pictures. */
export function glyphs(text: string): string {
  return text.normalize("NFD").replace(/[^\p{L}\p{N}!-~]/gu, "");
}
