/** Whether a contained command may have written an agent's files. No sandbox reaches this note. */
import { existsSync, rmSync } from "node:fs";
import type { Home } from "../../os/home.ts";

type Host = { home: Home };
type Named = { id: string };

const noteOf = ({ home }: Host, { id }: Named) => `${home.contained}/${id}.used`;

export function wasContained(host: Host, agent: Named): boolean {
  return existsSync(noteOf(host, agent));
}

export function noteContained(host: Host, agent: Named): void {
  Deno.mkdirSync(host.home.contained, { recursive: true, mode: 0o700 });
  Deno.writeTextFileSync(noteOf(host, agent), "");
}

export function forgetContained(host: Host, agent: Named): void {
  rmSync(noteOf(host, agent), { force: true });
}
