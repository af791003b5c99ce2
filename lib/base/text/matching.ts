/** Finds text whatever its letter case, accents and line breaks. The page loads this. */

const BEYOND_ASCII = /[^\t\n\r -~]/;

/** Text as it is compared. */
export function fold(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text.toLowerCase();
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ς", "σ");
}

export function wordsOf(query: string): string[] {
  return fold(query).split(/\s+/).filter(Boolean);
}

/** Each place where `text` has the phrase, as a start and an end. */
export function* placesOf(
  phrase: string,
  text: string,
  { caseSensitive = false } = {},
): Generator<[number, number]> {
  const words = caseSensitive ? phrase.normalize().split(/\s+/).filter(Boolean) : wordsOf(phrase);
  if (words.length === 0) return;
  const escaped = words.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const pattern = new RegExp(escaped.join("\\s+"), "g");
  const form = caseSensitive ? (part: string) => part.normalize() : fold;
  const whole = form(text);
  if (!BEYOND_ASCII.test(text)) {
    for (const { index, 0: found } of whole.matchAll(pattern)) yield [index, index + found.length];
    return;
  }
  if (whole.search(pattern) === -1) return;
  // A letter can change its length, so each place is traced back through the letters.
  let formed = "";
  const starts: number[] = [];
  const ends: number[] = [];
  for (const { index, 0: letter } of text.matchAll(/\P{M}\p{M}*|\p{M}+/gu)) {
    formed += form(letter);
    while (starts.length < formed.length) {
      starts.push(index);
      ends.push(index + letter.length);
    }
  }
  for (const { index, 0: found } of formed.matchAll(pattern)) {
    yield [starts[index], ends[index + found.length - 1]];
  }
}

/** Where `text` first has the whole query, or else its first word. */
export function firstPlaceOf(query: string, text: string): [number, number] | undefined {
  return placesOf(query, text).next().value ?? placesOf(wordsOf(query)[0] ?? "", text).next().value;
}
