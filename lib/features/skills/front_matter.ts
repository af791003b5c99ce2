/** Reads a SKILL.md as authors write it, which is not always as YAML allows. */
import { parse } from "yaml";
import { MAX_FRONT_MATTER_LENGTH } from "./limits.ts";
import { refusal } from "./refusals.ts";

type Fields = Map<string, unknown>;

interface Manifest {
  /** By `fieldKey`. */
  fields: Fields;
  body: string;
  /** The line of the file on which the body starts, from 1. */
  bodyLine: number;
}

/** One spelling for `allowed-tools`, `Allowed_Tools` and `allowedTools`. */
function fieldKey(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, "");
}

export function parseManifest(text: string): Manifest {
  const lines = text.replace(/^\ufeff/, "").split(/\r\n|\r|\n/);
  const first = lines.findIndex((line) => line.trim() !== "");
  if (first === -1) throw refusal("skill-not-text");
  if (!/^\s*---+\s*$/.test(lines[first])) {
    return { fields: new Map(), body: lines.join("\n"), bodyLine: 1 };
  }
  const last = lines.findIndex((line, index) => index > first && /^(---+|\.\.\.)\s*$/.test(line));
  if (last === -1) throw refusal("skill-front-matter");
  const head = lines.slice(first + 1, last).join("\n");
  if (head.length > MAX_FRONT_MATTER_LENGTH) throw refusal("skill-too-large");
  return { fields: parseFields(head), body: lines.slice(last + 1).join("\n"), bodyLine: last + 2 };
}

function parseFields(head: string): Fields {
  const whole = mapping(head);
  // Field by field, so that one that is not YAML spoils no other.
  const each = head.split(/\n(?=["']?[A-Za-z][\w -]*["']?[ \t]*:(?!\/\/))/).flatMap(looseField);
  const fields = new Map((whole ?? each).map(([key, value]) => [fieldKey(key), value]));
  // To YAML, "Use for issue #12" ends at the "#". Its author meant the whole line.
  const prose = head.match(/^description[ \t]*:[ \t]+([^\s"'>|#].* #.*(?:\n[ \t]+.*)*)/im);
  if (prose) fields.set("description", prose[1]);
  return fields;
}

function looseField(text: string): [string, unknown][] {
  const strict = mapping(text);
  if (strict) return strict;
  const [, key, value] = text.match(/^["']?([A-Za-z][\w -]*)["']?[ \t]*:(.*)$/s) ?? [];
  if (!key) return [];
  return [[key, value.trim().replace(/^[>|][-+]?\s/, "").replace(/^(["'])(.*)\1$/s, "$2")]];
}

/** Every scalar stays text, so that `name: 1.10` and `name: no` mean what they say. */
function mapping(text: string): [string, unknown][] | null {
  try {
    const value = parse(text, { schema: "failsafe", merge: true, logLevel: "error" });
    return value && typeof value === "object" && !Array.isArray(value)
      ? Object.entries(value)
      : null;
  } catch {
    return null;
  }
}
