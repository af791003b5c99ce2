/**
 * How well `text` answers `query`: higher is better, and 0 is not at all. Each word of the query
 * must be in the text, or spell the initials of its words.
 */
export function score(query: string, text: string): number {
  const haystack = folded(text);
  const words = haystack.split(/[^\p{L}\p{N}]+/u).filter(Boolean);
  const initials = words.map((word) => word[0]).join("");
  let total = 1;
  for (const term of folded(query).split(/\s+/).filter(Boolean)) {
    if (haystack.startsWith(term)) total += 4;
    else if (words.some((word) => word.startsWith(term))) total += 3;
    else if (haystack.includes(term)) total += 2;
    else if (initials.includes(term)) total += 1;
    else return 0;
  }
  return total;
}

function folded(text: string): string {
  return text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
}
