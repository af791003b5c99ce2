const HIDDEN = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;
const BEYOND_ASCII = /[^\t\n -~]/;

/** Made when first needed: the emoji pattern takes longer to build than Deno takes to start. */
let hidden: RegExp | undefined;
let hiddenOrEmoji: RegExp | undefined;

/**
 * Writes control, direction and invisible characters as `<U+202E>`, so that outside text cannot
 * hide or reorder anything. Newlines, tabs and whole emoji stay.
 */
export function visible(text: string): string {
  if (!BEYOND_ASCII.test(text) || !(hidden ??= new RegExp(HIDDEN, "u")).test(text)) return text;
  hiddenOrEmoji ??= new RegExp(String.raw`(\p{RGI_Emoji})|${HIDDEN}`, "gv");
  return text.replace(hiddenOrEmoji, (found, emoji?: string) => {
    if (emoji || found === "\n" || found === "\t") return found;
    return `<U+${found.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}>`;
  });
}
