/** What may come next on a command line, by the subcommand table alone. */
import { STATUSES } from "../../../core/agents/views.ts";
import { COMMON_OPTIONS, type Option, type Subcommand } from "../../../core/callers/subcommand.ts";

export interface Candidate {
  word: string;
  about?: string;
}

type Expected = Candidate[] | "agents" | "folders" | "files";

/** `words` follow `pond`, and the last is the one being typed. */
export function expected(subcommands: Record<string, Subcommand>, words: string[]): Expected {
  const typed = words.at(-1) ?? "";
  const before = words.slice(0, -1);
  const position = before.findIndex((word) => !word.startsWith("-"));
  if (position < 0) {
    return typed.startsWith("-")
      ? named({ ...COMMON_OPTIONS, "--version": { about: "Print Pond's version" } })
      : Object.entries(subcommands).map(([word, { summary }]) => ({ word, about: summary }));
  }
  if (!Object.hasOwn(subcommands, before[position])) return [];
  const { usage, options: own } = subcommands[before[position]];
  const options: Record<string, Option> = { ...own, ...COMMON_OPTIONS };

  const operands: string[] = [];
  let option: Option | undefined;
  for (const word of before.slice(position + 1)) {
    if (option?.value) option = undefined;
    else if (word === "--") return [];
    else if (word.startsWith("-")) option = options[word];
    else operands.push(word);
  }
  if (option?.value) return valueOf(option, typed);
  if (!typed.startsWith("-")) return standsFor(nextInUsage(usage, operands), typed);
  return typed.includes("=") ? valueOf(options[typed.split("=")[0]], typed) : named(options);
}

function valueOf(option: Option | undefined, typed: string): Expected {
  const start = typed.match(/^--[a-z-]+=/)?.[0] ?? "";
  return option?.words?.map((word) => ({ word: start + word })) ??
    standsFor([option?.value ?? ""], typed);
}

function named(options: Record<string, Option>): Candidate[] {
  return Object.entries(options).map(([word, { about }]) => ({ word, about }));
}

const isLiteral = (name: string) => /^[a-z]+$/.test(name);

/** The names in a usage line, such as `add DIR|GIT_URL | list`, that can follow these operands. */
function nextInUsage(usage: string, operands: string[]): string[] {
  return usage.split(" | ").flatMap((form) => {
    const places = form.replace(/[[\]]/g, "").replace(/--\S+( [A-Z]\S*)?/g, "")
      .split(" ").filter(Boolean).map((place) => place.split("|"));
    // `ID...` stands for any number.
    if (places[0]?.[0] === "ID...") return "ID";
    const fits = operands.every((operand, index) =>
      places[index]?.some((name) => !isLiteral(name) || name === operand)
    );
    return fits ? places[operands.length] ?? [] : [];
  });
}

function standsFor(names: string[], typed: string): Expected {
  if (names.includes("ID")) return "agents";
  if (names.includes("DIR")) return "folders";
  if (names.includes("FILE")) return "files";
  if (!names.includes("S[,S]")) return names.filter(isLiteral).map((word) => ({ word }));
  const listed = typed.replace(/[^,=]*$/, "");
  return STATUSES.filter((status) => !listed.split(/[,=]/).includes(status))
    .map((status) => ({ word: listed + status }));
}
