import { globSync } from "node:fs";
import { ADDONS } from "./addons.ts";
import { ROOT } from "./run.ts";

/** The bundler names each module's file in a comment, except in the page, which is minified. */
const PACKAGE = /^\/\/ (node_modules\/\.deno\/[^/]+\/node_modules\/(?:@[^/]+\/)?[^/]+)\//gm;
const IN_PAGE = [
  "preact",
  "@preact/signals",
  // Not among the checkout's own imports, so it is found beside the package that needs it.
  ".deno/@preact+signals@*/node_modules/@preact/signals-core",
  "@xterm/{xterm,addon-*}",
  "@fontsource/*",
  "diff",
  "highlight.js",
];

/** The comments that `licences` needs, for a bundle that loses its own. */
export function packageComments(code: string): string {
  return [...new Set(code.match(PACKAGE))].join("\n");
}

/** Pond's licence, then that of each package whose code is in the bundles or the addons. */
export function licences(bundles: string): string {
  const named = [...IN_PAGE, ...Object.values(ADDONS).map(({ from }) => from)];
  const folders = globSync(named.map((name) => `node_modules/${name}`), { cwd: ROOT });
  for (const file of globSync("*/*.js", { cwd: bundles })) {
    const code = Deno.readTextFileSync(`${bundles}/${file}`);
    for (const [, folder] of code.matchAll(PACKAGE)) folders.push(folder);
  }
  const notices = new Set([...new Set(folders)].map((folder) => notice(`${ROOT}/${folder}`)));
  return [Deno.readTextFileSync(`${ROOT}/LICENSE`), ...[...notices].sort()].join("\n\n");
}

function notice(folder: string): string {
  const { name, version, license } = JSON.parse(Deno.readTextFileSync(`${folder}/package.json`));
  const texts = [...Deno.readDirSync(folder)]
    .filter((entry) => entry.isFile && /^(licen[cs]e|notice)/i.test(entry.name))
    .map((entry) => Deno.readTextFileSync(`${folder}/${entry.name}`));
  return [`==== ${name} ${version} (${license}) ====\n`, ...texts.sort()].join("\n");
}
