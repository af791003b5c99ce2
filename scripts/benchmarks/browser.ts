/** Measures Pond's browser tools and @playwright/mcp in turn. docs/browser.md has the method. */
import { Socket } from "node:net";
import process from "node:process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import arg from "arg";
import { systemClock } from "../../lib/async/clock.ts";
import { Browsers } from "../../lib/browser/browsers.ts";
import { launchService } from "../../lib/browser/launch_service.ts";
import { serveBrowser } from "../../lib/browser/service/serve.ts";
import { BROWSER_TOOLS } from "../../lib/mcp/browser_tools.ts";
import { findChrome } from "../../lib/platform/chrome.ts";
import { Refusal } from "../../lib/refusals.ts";
import { run } from "./host.ts";

const RIVAL = "@playwright/mcp@0.0.86";
const SELF = [Deno.execPath(), "run", "-A", import.meta.filename!];
const CHROME = findChrome(Deno.env.get("HOME")!);

const times = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index)).join("");
const NAV = `<nav><ul>${
  times(12, (i) => `<li><a href="/section/${i}">Section ${i}</a>`)
}</ul></nav>`;
const PAGES: Record<string, string> = {
  form: `<form>${
    times(20, (i) => `<div><label>Field ${i} <input name=f${i}></label></div>`)
  }</form>`,
  article: times(
    60,
    (i) =>
      `<h2>Heading ${i}</h2><p>${times(4, () => "A sentence of <em>ordinary</em> length. ")}
    <a href="/note/${i}">Note ${i}</a></p>`,
  ),
  table: `<table>${
    times(400, (i) =>
      `<tr><td>${i}<td>Customer ${i}<td><a href="/order/${i}">Order</a><td><button>Edit</button>`)
  }</table>`,
  modules: times(100, (i) => `<script type=module src="/${i}.js"></script>`),
};

function respond({ url }: Request): Response {
  const name = new URL(url).pathname.slice(1);
  const [type, body] = name.endsWith(".js")
    ? ["text/javascript", `document.body.append("Module ${name} ")`]
    : [
      "text/html",
      `<!doctype html><title>${name}</title>${NAV}<main>
      <button onclick="this.textContent = 'Counted'">Count</button>${PAGES[name] ?? ""}</main>`,
    ];
  return new Response(body, { headers: { "content-type": type, "cache-control": "no-store" } });
}

/** Pond's tools and service with no daemon, for an agent whose one port is `port`. */
async function serveTools(port: number): Promise<void> {
  const deny = () => Promise.reject(new Refusal("denied"));
  const browsers = new Browsers({
    clock: systemClock,
    launch: () => launchService([...SELF, "--service"], Deno.env.toObject()),
    chrome: () => CHROME,
    agent: (id) => ({ id, title: id, repo: "/", worktree: "/", ports: { first: port, count: 1 } }),
    agentOf: () => null,
    sealedOrigins: () => [],
    setSealedOrigins: deny,
    ask: deny,
    note() {},
    changed() {},
  });
  const asker = { key: "bench", signal: new AbortController().signal };
  const server = new McpServer({ name: "bench", version: "0" });
  for (const [name, { input, call }] of Object.entries(BROWSER_TOOLS)) {
    server.registerTool(name, { inputSchema: input }, async (args: object) => ({
      content: await call((action) => browsers.act("bench", action, asker), args),
    }));
  }
  await server.connect(new StdioServerTransport());
  await new Promise((ended) => process.stdin.on("end", ended));
}

interface Side {
  client: Client;
  /** The arguments that click the "Count" button of a snapshot. */
  clickOn(snapshot: string): Record<string, string>;
  samples: Map<string, number[]>;
}

async function startSide(
  [command, ...args]: string[],
  { cwd, clickOn }: { cwd: string; clickOn: Side["clickOn"] },
): Promise<Side> {
  const client = new Client({ name: "bench", version: "0" });
  await client.connect(new StdioClientTransport({ command, args, cwd, env: Deno.env.toObject() }));
  return { client, clickOn, samples: new Map() };
}

async function sample({ client, clickOn, samples }: Side, url: string): Promise<void> {
  const keep = (name: string, value: number) =>
    samples.set(name, [...samples.get(name) ?? [], value]);
  const call = async (tool: string, args: Record<string, string>, row = `${tool} ms`) => {
    const start = performance.now();
    const { content, isError } = await client.callTool({
      name: `browser_${tool}`,
      arguments: args,
    });
    if (row) keep(row, performance.now() - start);
    const text = (content as { text: string }[]).map((part) => part.text).join("\n");
    if (isError || /^Part 1 of/.test(text)) throw new Error(`${tool}: ${text.slice(0, 300)}`);
    return text;
  };
  await call("navigate", { url });
  const snapshot = await call("snapshot", {});
  keep("snapshot bytes", new TextEncoder().encode(snapshot).length);
  await call("click", clickOn(snapshot));
  if (!(await call("snapshot", {}, "")).includes("Counted")) throw new Error("The click missed.");
}

async function compare(runs: number, pond: string[]): Promise<void> {
  await using site = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, respond);
  await using undo = new AsyncDisposableStack();
  const cwd = await Deno.makeTempDir({ prefix: "pond-bench-" });
  undo.defer(() => Deno.remove(cwd, { recursive: true }));
  await run("npm", ["install", "--prefix", cwd, "--ignore-scripts", "--no-audit", RIVAL]);
  const rival = ["node", `${cwd}/node_modules/@playwright/mcp/cli.js`, "--headless", "--isolated"];
  // Its best case: actions take no snapshot and do not pause afterwards.
  rival.push("--snapshot-mode=none", "--timeout-settle=0", `--executable-path=${CHROME}`);
  if (Deno.uid() === 0) rival.push("--no-sandbox");
  const sides = [
    await startSide(pond.length > 0 ? pond : [...SELF, `--tools=${site.addr.port}`], {
      cwd,
      clickOn: (snapshot) => ({ ref: /"Count" \[(\w+)/.exec(snapshot)![1] }),
    }),
    await startSide(rival, {
      cwd,
      clickOn: (snapshot) => ({ target: /"Count" \[ref=(\w+)/.exec(snapshot)![1] }),
    }),
  ];
  for (const { client } of sides) undo.defer(() => client.close());

  console.log(`Medians of ${runs} runs.\n${"".padEnd(26)}${"Pond".padEnd(10)}${RIVAL}`);
  for (const page of Object.keys(PAGES)) {
    // Run 0 warms up.
    for (let turn = 0; turn <= runs; turn++) {
      for (const side of sides) {
        if (turn <= 1) side.samples.clear();
        await sample(side, `http://127.0.0.1:${site.addr.port}/${page}`);
      }
    }
    for (const row of sides[0].samples.keys()) {
      const cells = sides.map(({ samples }) => samples.get(row)!.sort((a, b) => a - b)[runs >> 1]);
      const shown = cells.map((cell) => cell.toFixed(0).padEnd(10)).join("");
      console.log(`${page} ${row}`.padEnd(26) + shown);
    }
  }
}

// A command after "--" takes the place of Pond's side: `-- pond mcp`, from an agent's terminal.
const options = arg({ "--runs": Number, "--tools": Number, "--service": Boolean }, {
  argv: Deno.args,
});
if (options["--service"]) await serveBrowser(new Socket({ fd: 3 }));
else if (options["--tools"]) await serveTools(options["--tools"]);
else await compare(options["--runs"] ?? 9, options._);
Deno.exit(0);
