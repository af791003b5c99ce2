import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { IDLE_MS } from "../../lib/features/browser/limits.ts";
import { PERMISSIONS } from "../../lib/os/install/permissions.ts";
import { BROWSER_TOOLS } from "../../lib/features/browser/mcp.ts";
import { run } from "../../scripts/packaging/run.ts";
import { ended, eventually } from "../support/waiting.ts";
import { browserTest, ENTRY, refuses } from "./rig.ts";

const VITE = join(import.meta.dirname, "../../node_modules/vite/bin/vite.js");
const MAIN = `import { greeting } from "./greeting.ts";
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    document.body.append(greeting + event.target.who.value);
    console.error("Not saved");
  };`;

browserTest("a browser that cannot start says why", async (rig) => {
  const site = rig.serve();
  const agent = rig.agent("a", site);
  const { chrome } = rig;
  rig.chrome = null;
  await assert.rejects(agent.go("example.test"), /install Google Chrome or Chromium/);
  assert.deepEqual([rig.launches, rig.questions], [0, []]);
  rig.chrome = "/usr/bin/false";
  await refuses(agent.go(site.origin), "browser-not-started");
  rig.chrome = chrome;
  rig.command = ["/bin/sh", "-c", `echo '{"pond":999,"version":"9"}' >&3; cat <&3`];
  await refuses(agent.go(site.origin), "service-upgraded");
});

browserTest("the bundled service, from its start to its end", async (rig, step) => {
  const outdir = `--outdir=${rig.folder}/bundle`;
  await run(Deno.execPath(), ["bundle", "--quiet", "--code-splitting", outdir, ENTRY]);
  const flags = ["--no-config", "--no-prompt", "--no-remote", ...PERMISSIONS.pond];
  rig.command = [Deno.execPath(), "run", ...flags, `${rig.folder}/bundle/service_entry.js`];
  const site = rig.serve();
  const agent = rig.agent("a", site);

  await step("the tools drive a Vite app that the agent started", async () => {
    const write = (name, text) => Deno.writeTextFileSync(`${agent.worktree}/${name}`, text);
    write("main.js", MAIN);
    write("greeting.ts", `export const greeting: string = "Hello, ";`);
    write(
      "index.html",
      `<form><input name=who aria-label=Name></form><script type=module src=/main.js></script>`,
    );
    const vite = new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", VITE, agent.worktree, "--port", "0"],
      env: { NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1" },
      stdout: "piped",
    }).spawn();
    rig.defer(() => (vite.kill("SIGKILL"), vite.status));
    rig.processes.set(vite.pid, "a");
    let printed = "";
    vite.stdout.pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => void (printed += text) }));
    const [url] = await eventually(() => /http:\/\/localhost:\d+\//.exec(printed));
    const call = (name, args = {}) =>
      BROWSER_TOOLS[`browser_${name}`].call((action) => agent.act(action.action, action), args);

    await call("navigate", { url });
    // As an upgrade would. The service must have all its code by now.
    Deno.renameSync(`${rig.folder}/bundle`, `${rig.folder}/removed`);
    const [, ref] = /"Name" \[(e\d+)/.exec((await call("snapshot"))[0].text);
    await call("type", { ref, text: "Ann", submit: true });
    await agent.sees("Hello, Ann");
    const [{ text }] = await call("console", { errorsOnly: true });
    assert.match(text, /<(untrusted-page-\w+)>\nerror: Not saved .*\n<\/\1>$/);
    assert.deepEqual((await call("screenshot")).map(({ type }) => type), ["text", "image"]);
    // Vite reloads the page through its WebSocket.
    await eventually(async () => /connected/.test((await agent.act("console")).page));
    write("greeting.ts", `export const greeting = ""; document.body.append("Edited");`);
    await agent.sees("Edited");
    assert.deepEqual([rig.questions, agent.state().blocked], [[], []]);
  });

  await step("a stuck page can be closed", async () => {
    site.pages["/stuck"] = `<script>new WebSocket("ws://" + location.host).onmessage = () => {
      navigator.sendBeacon("/spinning"); for (;;); }</script>`;
    await agent.go(`${site.origin}/stuck`);
    (await eventually(() => [...site.sockets][0])).send("Spin");
    await eventually(() => site.requests.includes("/spinning"));
    await refuses(agent.act("snapshot", {}, AbortSignal.timeout(100)), "browser-cancelled");
    await agent.act("tabs", { close: agent.state().tabs[0].id });
    await agent.go(site.origin);
  });

  Deno.renameSync(`${rig.folder}/removed`, `${rig.folder}/bundle`);
  for (const [what, index] of [["Chrome", 1], ["the service", 0]]) {
    await step(`it recovers when ${what} is killed, and keeps its grants`, async () => {
      await rig.browsers.grant("a", "https://kept.test", "once");
      const family = rig.family();
      const waiting = refuses(agent.sees("Never"), "browser-lost");
      Deno.kill(family[index], "SIGKILL");
      await Promise.all([waiting, ...family.map(ended)]);
      await refuses(agent.act("snapshot"), "browser-lost");
      await agent.go(site.origin);
      assert.deepEqual(agent.state().once, ["https://kept.test"]);
    });
  }

  await step("it ends when idle, and leaves nothing behind", async () => {
    const family = rig.family();
    // Chrome writes its title over its environment.
    const ps = await new Deno.Command("ps", { args: ["-ww", "-o", "args=", "-p", `${family[1]}`] })
      .output();
    const [, folder] = new TextDecoder().decode(ps.stdout).match(/--user-data-dir=(\S+)\/profile/);
    assert.ok(existsSync(folder));
    rig.clock.advance(IDLE_MS * 0.75);
    await agent.read();
    rig.clock.advance(IDLE_MS * 0.75);
    await agent.read();
    rig.clock.advance(IDLE_MS);
    await Promise.all(family.map(ended));
    assert.deepEqual(agent.state().tabs, []);
    assert.ok(!existsSync(folder));
  });
});
