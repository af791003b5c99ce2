/** Chrome as other computers have it. Each runs in a mount namespace, so this one is not changed. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { checkBrowser } from "../../lib/apps/doctor/checks/browser.ts";
import { quote } from "../../lib/core/sandbox/shell.ts";
import { eventually } from "../support/waiting.ts";
import { browserTest, refuses } from "./rig.ts";

const managedTest = (name, body) =>
  existsSync("/usr/bin/bwrap")
    ? browserTest(name, body)
    : Deno.test(`${name} (skipped: it needs bubblewrap)`, { ignore: true }, () => {});

/** A snap has a /tmp of its own, in which it sees nothing of the rig but its own data folder. */
function install(rig, { policy = {}, asSnap = false }) {
  const policies = `${rig.folder}/policies`;
  const program = `${rig.folder}/root/${asSnap ? "snap" : "usr"}/bin/chromium`;
  const data = `${rig.folder}/snap/chromium`;
  for (
    const folder of [
      `${policies}/managed`,
      program.replace(/\/\w+$/, ""),
      data,
      `${rig.folder}/bin`,
    ]
  ) {
    Deno.mkdirSync(folder, { recursive: true });
  }
  Deno.writeTextFileSync(`${policies}/managed/policy.json`, JSON.stringify(policy));
  const etc = [...Deno.readDirSync("/etc")].filter(({ name }) => !/^(chromium|opt)$/.test(name));
  const words = [
    ...["/usr/bin/bwrap", "--dev-bind", "/", "/", "--tmpfs", "/etc"],
    ...etc.flatMap(({ name }) => ["--ro-bind-try", `/etc/${name}`, `/etc/${name}`]),
    ...["chromium", "opt/chrome"].flatMap((
      name,
    ) => ["--ro-bind", policies, `/etc/${name}/policies`]),
    ...(asSnap ? ["--tmpfs", "/tmp", "--bind", data, data, "--chdir", "/"] : []),
    rig.chrome,
  ];
  Deno.writeTextFileSync(program, `#!/bin/sh\nexec ${quote(...words)} "$@"\n`, { mode: 0o755 });
  for (const name of ["xdg-email", "xdg-open", "xdg-mime", "xdg-settings"]) {
    const script = `#!/bin/sh\necho "$0 $*" >>'${rig.folder}/lookups'\n`;
    Deno.writeTextFileSync(`${rig.folder}/bin/${name}`, script, { mode: 0o755 });
  }
  rig.chrome = program;
  const site = rig.serve({
    "/": "<a href=mailto:a@b.test>Mail</a> <a href=/mail>Redirect</a>",
    "/mail": () => Response.redirect("mailto:a@b.test"),
    "/upload":
      `<input type=file aria-label=File onchange="files[0].text().then((text) => document.body.append(text))">`,
  });
  const doctor = async () => JSON.stringify(await checkBrowser({ HOME: rig.folder }, program));
  return { site, agent: rig.agent("a", site), doctor };
}

async function assertNoProgramStarts(rig, { agent, site }) {
  // The events of a redirect come in more than one order.
  for (const link of ["Mail", "Redirect", "Redirect", "Redirect"]) {
    await agent.go(site.origin);
    let { note } = await agent.on(link, "click");
    await eventually(async () =>
      /not http or https was refused/.test(note += (await agent.act("console")).note)
    );
  }
  await assert.rejects(agent.go(`${site.origin}/mail`), /Only http and https|did not load/);
  await agent.go(site.origin);
  assert.deepEqual(rig.lookups, []);
}

managedTest(
  "under URLBlocklist no link starts a program, and a block names the policy",
  async (rig) => {
    const made = install(rig, { policy: { URLBlocklist: ["127.0.0.1/banned"] } });
    await assertNoProgramStarts(rig, made);
    await refuses(made.agent.go(`${made.site.origin}/banned`), "browser-policy-address");
  },
);

managedTest("under URLAllowlist alone, localhost loads", async (rig) => {
  await assertNoProgramStarts(rig, install(rig, { policy: { URLAllowlist: ["example.test"] } }));
});

managedTest("the doctor loads a page where policies allow only localhost", async (rig) => {
  const { doctor } = install(rig, { policy: { URLBlocklist: ["*"], URLAllowlist: ["localhost"] } });
  assert.match(await doctor(), /opens a page/);
});

managedTest(
  "a policy that keeps Chrome from the proxy is named, by the doctor too",
  async (rig) => {
    const { agent, site, doctor } = install(rig, { policy: { BasicAuthOverHttpEnabled: false } });
    await refuses(agent.go(site.origin), "browser-policy-proxy");
    assert.match(await doctor(), /does not open a page.*BasicAuthOverHttpEnabled/);
  },
);

managedTest("a Chromium that is confined like a snap browses and uploads", async (rig) => {
  const made = install(rig, { asSnap: true });
  const { agent, site } = made;
  await assertNoProgramStarts(rig, made);
  Deno.writeTextFileSync(`${agent.worktree}/a.txt`, "Uploaded text");
  await agent.go(`${site.origin}/upload`);
  await agent.on("File", "upload", { paths: ["a.txt"] });
  await agent.sees("Uploaded text");
});

managedTest("where only a preference stops other programs, URLBlocklist means no", async (rig) => {
  const { agent, site } = install(rig, {
    asSnap: true,
    policy: { URLBlocklist: ["example.test"] },
  });
  await refuses(agent.go(site.origin), "browser-policy-schemes");
});
