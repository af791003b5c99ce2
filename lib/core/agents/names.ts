const MAX_SLUG_LENGTH = 40;
const MAX_DERIVED_TITLE_LENGTH = 60;

/** A name that is safe as a folder and as part of a branch, on any file system. */
export function slugOf(text: string, fallback: string): string {
  const words = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/[a-z0-9]+/g);
  const slug = words?.join("-") ?? fallback;
  if (slug.length <= MAX_SLUG_LENGTH) return slug;
  return slug.slice(0, MAX_SLUG_LENGTH + 1).replace(/-[^-]*$/, "").slice(0, MAX_SLUG_LENGTH);
}

/** The prompt's first words. */
export function titleFrom(prompt: string | undefined): string {
  const line = (prompt ?? "").trim().split(/[\r\n]/, 1)[0].slice(0, 1000).toWellFormed()
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
  const characters = [...line];
  if (characters.length <= MAX_DERIVED_TITLE_LENGTH) return line || "New agent";
  return `${characters.slice(0, MAX_DERIVED_TITLE_LENGTH).join("").replace(/ \S*$/, "")}…`;
}

/** The first of `slug`, `slug-2`, ... whose folder is free and whose branch git can make. */
export function freeName(
  slug: string,
  { branches, isTaken }: { branches: string[]; isTaken: (name: string) => boolean },
): { name: string; branch: string } {
  // A branch is a file, so it cannot share a name with a folder of branches, in any letter case.
  const folded = branches.map((branch) => branch.toLowerCase());
  const used = new Set(folded.map((branch) => branch.split("/", 2).join("/")));
  const prefix = used.has("pond") ? "pond-" : "pond/";
  for (const branch of folded) used.add(branch.split("/", 1)[0]);
  for (let number = 1;; number++) {
    const name = number === 1 ? slug : `${slug}-${number}`;
    if (!used.has(prefix + name) && !isTaken(name)) return { name, branch: prefix + name };
  }
}
