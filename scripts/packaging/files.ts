import { dirname } from "node:path";

/** Writes a file, and the folders above it. */
export function write(path: string, content: string | Uint8Array, mode = 0o644): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  Deno.writeFileSync(path, bytes, { mode });
}

/** A file of templates/, with each `@NAME@` filled in. */
export function template(name: string, values: Record<string, string> = {}): string {
  const text = Deno.readTextFileSync(`${import.meta.dirname}/templates/${name}`);
  return text.replace(/@([A-Z0-9_]+)@/g, (_, key) => {
    if (!(key in values)) throw new Error(`${name} needs a value for ${key}.`);
    return values[key];
  });
}

export function scratchFolder(): { path: string } & Disposable {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "pond-build-" }));
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}
