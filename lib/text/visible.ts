const HIDDEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
const HIDDEN_OR_EMOJI = new RegExp(`(\\p{RGI_Emoji})|${HIDDEN.source}`, "gv");

/**
 * Writes control, direction and invisible characters as `<U+202E>`, so that outside text cannot
 * hide or reorder anything. Newlines, tabs and whole emoji stay.
 */
export function visible(text: string): string {
  return text.replace(HIDDEN_OR_EMOJI, (found, emoji?: string) => {
    if (emoji || found === "\n" || found === "\t") return found;
    return `<U+${found.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}>`;
  });
}
