/** `drive.ts ARCH FILE` runs all the macOS code against the stand-in, and writes the record there. */
import { writeFileSync } from "node:fs";
import { called, places, record } from "./stand_in.ts";

for (const part of ["platform", "window", "computer"]) await import(`./drive_${part}.ts`);

const symbols = Object.entries(record.symbols)
  .map(([id, symbol]) => ({ ...symbol, isCalled: called.has(id) }));
const messages = Object.values(record.messages);
writeFileSync(Deno.args[1], JSON.stringify({ ...record, symbols, messages, places: [...places] }));
Deno.exit(0);
