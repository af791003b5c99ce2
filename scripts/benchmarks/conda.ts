import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Child } from "../../tests/relay/support/child.ts";

export function onPath(name: string): string | undefined {
  const folders = (Deno.env.get("PATH") ?? "").split(":");
  return folders.map((folder) => `${folder}/${name}`).find(existsSync);
}

/** The path of a peer's program: the one on PATH, or else conda-forge's, installed in `.tools/`. */
export async function findOrInstall(name: string, version: string): Promise<string> {
  const prefix = fileURLToPath(new URL(`../../.tools/${name}`, import.meta.url));
  const installed = `${prefix}/bin/${name}`;
  const found = onPath(name) ?? (existsSync(installed) ? installed : undefined);
  if (found) return found;
  const args = ["create", "-y", "-p", prefix, "-c", "conda-forge", `${name}=${version}`];
  const micromamba = onPath("micromamba");
  if (!micromamba) {
    throw new Error(`This needs ${name}. Put it on PATH, or run: micromamba ${args.join(" ")}`);
  }
  console.error(`Installing ${name} ${version} into .tools/`);
  const install = new Child(micromamba, { args });
  if ((await install.ended).success) return installed;
  throw new Error(`Could not install ${name}:\n${install.output}`);
}
