import { Queue } from "../../base/async/queue.ts";
import { smallText, writeDurably } from "../../base/files.ts";
import type { Values } from "./seal.ts";

/** The safest value for a setting that has `sealed`. `part` says what in it was changed. */
export type SafeValue = (sealed: string | undefined, part?: string) => string | undefined;

/** More would not be read back. The oldest give way. */
const MAX_BYTES = 1024 * 1024;

/**
 * Names the settings that were changed when that could not be sealed, so that a restart cannot
 * bring back what the owner took away. The file has no seal, so all it can do is make a value safe.
 */
export class Withdrawals {
  #rules = new Map<string, SafeValue>();
  /** Each is a name and maybe a part, as JSON. */
  #lines = new Set<string>();
  /** Those that this process added, whose true values it still has. */
  #own = new Set<string>();
  #applied = new Set<string>();
  #wasRead = false;
  #writes = new Queue();

  constructor(readonly path: string) {}

  /** For settings whose safe value is not their absence. `kind` is a name up to its first colon. */
  setRule(kind: string, safeValue: SafeValue): void {
    this.#rules.set(kind, safeValue);
  }

  ruleFor(name: string): SafeValue | undefined {
    return this.#rules.get(name.split(":")[0]);
  }

  /** Whether the values that were loaded still have to be sealed. */
  get areApplied(): boolean {
    return this.#applied.size > 0;
  }

  /** Makes the named values safe. True if that undid a change from before this process. */
  applyTo(values: Values): boolean {
    this.#read();
    this.#applied = new Set(this.#lines);
    let isNews = false;
    for (const line of this.#lines) {
      const [name, part] = parse(line)!;
      const safe = this.ruleFor(name)?.(values.get(name), part);
      isNews ||= safe !== values.get(name) && !this.#own.has(line);
      if (safe === undefined) values.delete(name);
      else values.set(name, safe);
    }
    return isNews;
  }

  add(name: string, parts: (string | undefined)[] = [undefined]): Promise<void> {
    // With the keyring shut since the start, nothing has read what the last daemon left.
    if (!this.#wasRead) this.#read();
    for (const part of parts) {
      const line = JSON.stringify(part === undefined ? [name] : [name, part]);
      this.#lines.add(line);
      this.#own.add(line);
    }
    return this.#write();
  }

  /** After a save that set `names`, and held the values that were made safe. */
  async clear(names: string[]): Promise<void> {
    const before = this.#lines.size;
    for (const line of this.#lines) {
      if (!this.#applied.delete(line) && !names.includes(parse(line)![0])) continue;
      this.#lines.delete(line);
      this.#own.delete(line);
    }
    if (this.#lines.size < before) await this.#write();
  }

  #read(): void {
    this.#wasRead = true;
    for (const line of smallText(this.path)?.split("\n") ?? []) {
      if (parse(line)) this.#lines.add(line);
    }
  }

  #write(): Promise<void> {
    return this.#writes.run(() => {
      if (this.#lines.size === 0) return Deno.remove(this.path).catch(() => {});
      const bytes = new TextEncoder().encode([...this.#lines].join("\n"));
      return writeDurably(this.path, bytes.subarray(-MAX_BYTES));
    });
  }
}

function parse(line: string): [name: string, part?: string] | null {
  try {
    const words = JSON.parse(line);
    return words.length > 0 && words.every((word: unknown) => typeof word === "string")
      ? words
      : null;
  } catch {
    return null;
  }
}
