/** Syntax colours, worked out for a passage when one of its lines is first drawn. */
import { languageOf, markupOf } from "./languages.ts";
import type { Line } from "./patch.ts";

interface Token {
  text: string;
  /** A `--syntax-` colour of the design tokens. */
  tone?: string;
}

/** Some grammars take quadratic time, so longer lines and passages stay plain. */
const MAX_LINE_LENGTH = 500;
const MAX_PASSAGE_LENGTH = 20_000;

const SCOPES = {
  keyword: "keyword doctag template-tag",
  string: "string regexp code link",
  comment: "comment quote",
  constant: "number literal symbol bullet meta attr attribute selector-attr variable",
  name: "title section selector-id selector-class selector-pseudo",
  type: "type built_in name selector-tag",
  plain: "subst",
};
const TONES = new Map(
  Object.entries(SCOPES).flatMap(([tone, scopes]) =>
    scopes.split(" ").map((scope) => [scope, tone])
  ),
);
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#x27": "'" };
const MARKUP = /<span class="(?:hljs-)?([\w-]+)[^>]*>|(<\/span>)|(\n)|([^<\n]+)/g;
const WITH_BLOCK_COMMENTS = /^(c|cpp|csharp|java|kotlin|php|rust|scala|swift|(java|type)script)$/;

const known = new WeakMap<Line, Token[]>();

export function tokensOf(line: Line, path: string): Token[] {
  const language = languageOf(path);
  if (language && !known.has(line)) {
    const other = line.kind === "removed" ? "added" : "removed";
    const version = line.passage.filter(({ kind }) => kind !== other);
    const tokens = tokenize(version.map(({ text }) => text), language);
    version.forEach((each, i) => known.has(each) || known.set(each, tokens[i]));
  }
  return known.get(line) ?? [{ text: line.text }];
}

/** The library's markup is read here as a list of tokens. It never reaches the HTML parser. */
export function tokenize(texts: string[], language: string): Token[][] {
  const source = texts.map((text) => text.length > MAX_LINE_LENGTH ? "" : text).join("\n");
  // A hunk often starts inside a comment.
  const isInComment = WITH_BLOCK_COMMENTS.test(language) && /^\s*\*( |\/|$)/.test(texts[0]);
  const markup = source.length > MAX_PASSAGE_LENGTH
    ? ""
    : markupOf(`${isInComment ? "/*" : ""}\n${source}`, language);

  const lines: Token[][] = [[]];
  const tones: (string | undefined)[] = [];
  for (const [, scope, close, newline, escaped] of markup.matchAll(MARKUP)) {
    if (scope) tones.push(TONES.get(scope) ?? tones.at(-1));
    else if (close) tones.pop();
    else if (newline) lines.push([]);
    else {
      const text = escaped.replace(/&(amp|lt|gt|quot|#x27);/g, (_, name) => ENTITIES[name]);
      lines.at(-1)!.push({ text, tone: tones.at(-1) });
    }
  }
  // Colour may be lost, but never a character of the code.
  return texts.map((text, i) =>
    lines[i + 1]?.map((token) => token.text).join("") === text ? lines[i + 1] : [{ text }]
  );
}
