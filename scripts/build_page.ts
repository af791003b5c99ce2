/** Makes the window's page: one HTML file that loads nothing else. */
import { createHash } from "node:crypto";
import { globSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { SETUP_SLOT } from "../lib/apps/window/bridge.ts";
import { fontFaces } from "./packaging/fonts.ts";
import { ROOT, run } from "./packaging/run.ts";

const SHADOW_STYLES = [
  fileURLToPath(import.meta.resolve("@xterm/xterm/css/xterm.css")),
  join(ROOT, "ui/terminal/shadow.css"),
];

export async function buildPage(): Promise<string> {
  const script = await bundleScript();
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}'`,
    // xterm.js writes its own style elements.
    "style-src 'unsafe-inline'",
    "img-src data:",
    "font-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width">
${SETUP_SLOT}
<title>Pond</title>
<style>${readStyles(pageStyles())}</style>
<style>${await fontFaces()}</style>
<template id="terminal-shadow"><style>${readStyles(SHADOW_STYLES)}</style><div></div></template>
</head>
<body><div id="app"></div><script type="module">${script}</script></body>
</html>
`;
}

async function bundleScript(): Promise<string> {
  const args = ["bundle", "--quiet", "--platform=browser", "--minify", "ui/main.tsx"];
  const script = await run(Deno.execPath(), args, { cwd: ROOT });
  // Either sequence would change where the HTML parser ends the script.
  return script.replace(/<(?=\/script|!--)/gi, "\\x3c")
    // One wide character, as a pattern may hold, has WebKit keep and read the page at twice its size.
    .replace(
      /[\u0100-\uffff]/g,
      (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
}

/** Shared styles come before each component's own, so that a component has the last word. */
function pageStyles(): string[] {
  const all = globSync("ui/**/*.css", { cwd: ROOT }).sort();
  const shared = all.filter((path) => path.startsWith("ui/style/"));
  return [...new Set([...shared, ...all])].map((path) => join(ROOT, path))
    .filter((path) => !SHADOW_STYLES.includes(path));
}

function readStyles(paths: string[]): string {
  return paths.map((path) => Deno.readTextFileSync(path)).join("\n");
}
