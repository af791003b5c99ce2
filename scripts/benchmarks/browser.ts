/** Measures Pond's browser tools and @playwright/mcp in turn. docs/performance.md has the method. */
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { findChrome } from "../../lib/os/platform/chrome.ts";
import { chooseCases } from "./options.ts";
import { run } from "./run.ts";
import { median } from "./statistics.ts";
import { startPond } from "./terminals/pond.ts";
import { Workload } from "./terminals/workload.ts";

const RIVAL = "@playwright/mcp@0.0.86";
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

async function compare(runs: number): Promise<void> {
  using workload = new Workload();
  const cwd = workload.folder;
  // The built `pond mcp` runs as the agent, and is spoken to through two named pipes.
  await run("mkfifo", [`${cwd}/in`, `${cwd}/out`]);
  Deno.writeTextFileSync(workload.program, `#!/bin/sh\nexec pond mcp <${cwd}/in >${cwd}/out\n`);
  await using pond = await startPond(workload);
  const { port } = await pond.newAgent();
  await using site = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, respond);
  await using undo = new AsyncDisposableStack();
  await run("npm", ["install", "--prefix", cwd, "--ignore-scripts", "--no-audit", RIVAL]);
  const rival = ["node", `${cwd}/node_modules/@playwright/mcp/cli.js`, "--headless", "--isolated"];
  // Its best case: actions take no snapshot and do not pause afterwards.
  rival.push("--snapshot-mode=none", "--timeout-settle=0", `--executable-path=${CHROME}`);
  if (Deno.uid() === 0) rival.push("--no-sandbox");
  const sides = [
    await startSide(["/bin/sh", "-c", "cat out & exec cat >in"], {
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
      const cells = sides.map(({ samples }) => median(samples.get(row)!));
      const shown = cells.map((cell) => cell.toFixed(0).padEnd(10)).join("");
      console.log(`${page} ${row}`.padEnd(26) + shown);
    }
  }
}

await compare(chooseCases({}, 9).runs);
Deno.exit(0);
