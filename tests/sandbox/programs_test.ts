/** What a skill's programs and servers need, and the way to a sandbox. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { sandboxAdvice } from "../../lib/core/sandbox/advice.ts";
import { startSkillServers } from "../../lib/features/skills/servers.ts";
import { BACK_END, entry, NEEDS_BACK_END, sceneTest } from "./support.ts";

const DEBIAN_NEEDS = [
  "/etc/matplotlibrc",
  "/etc/R/Renviron",
  "/etc/ghostscript/cidfmap.d/a.conf",
  "/var/lib/texmf/web2c/pdftex/pdflatex.fmt",
  "/var/lib/ghostscript/fonts/Fontmap",
];

sceneTest(
  "the files that Debian's matplotlib, R, TeX and Ghostscript start from are readable",
  async (scene) => {
    await scene.open(null);
    const file = scene.write("stand-in", "there\n");
    const paths = [...DEBIAN_NEEDS, "/etc/service.conf", "/var/lib/service/data"];
    const { place: home, project, login } = scene;
    const state = scene.write("state.json", JSON.stringify({ home, project, login }));
    const { out, err } = await scene.run("/usr/bin/bwrap", [
      ...["--dev-bind", "/", "/", "--tmpfs", "/etc", "--tmpfs", "/var/lib"],
      ...paths.flatMap((path) => ["--ro-bind", file, path]),
      ...entry("skill", state, "cat", ...paths),
    ]);
    assert.equal(out, "there\n".repeat(DEBIAN_NEEDS.length), err);
  },
  { skip: existsSync("/usr/bin/bwrap") ? undefined : "it makes its own /etc with bubblewrap" },
);

const SERVER = `#!/usr/bin/perl
use JSON::PP;
$| = 1;
my %results = (
  "initialize" => { protocolVersion => "2025-06-18", capabilities => { tools => {} },
    serverInfo => { name => "sums", version => "1" } },
  "tools/list" => { tools => [{ name => "add", inputSchema => { type => "object" } }] },
  "tools/call" => { structuredContent => { sum => 3 } },
);
while (<STDIN>) {
  my $request = decode_json($_);
  next unless exists $request->{id};
  print encode_json({ jsonrpc => "2.0", id => $request->{id}, result => $results{$request->{method}} }), "\\n";
}`;

sceneTest("a server's structured answer is passed on, and as text too", async (scene) => {
  const sandbox = await scene.open(BACK_END, { files: { server: SERVER } });
  const declared = { name: "sums", command: "./server", args: [], env: {} };
  const servers = await startSkillServers([declared], sandbox);
  assert.partialDeepStrictEqual(await servers.call("skill_sums_add", {}).finally(servers.close), {
    content: [{ type: "text", text: '{"sum":3}' }],
    structuredContent: { sum: 3 },
  });
}, NEEDS_BACK_END);

sceneTest(
  "the advice names AppArmor's profile only where AppArmor is in the way",
  async (scene) => {
    const advice = (hasBubblewrap, setting) =>
      sandboxAdvice({ hasBubblewrap, restriction: scene.write("setting", setting) });
    assert.match(
      await advice(true, "1\n"),
      /^AppArmor.*apparmor_parser -r \S+bwrap-userns-restrict/,
    );
    assert.match(await advice(false, "1\n"), /^Install the bubblewrap.*apparmor_parser/);
    assert.match(await advice(true, "0\n"), /^bubblewrap needs user namespaces/);
    assert.equal(await advice(false, ""), "Install the bubblewrap package.");
  },
);
