import assert from "node:assert/strict";
import { looks } from "./looks.ts";

Deno.test("the user's theme stands, and a status line runs only from settings that load", () => {
  const HOME = Deno.makeTempDirSync();
  const write = (path, value) => Deno.writeTextFileSync(`${HOME}/${path}`, JSON.stringify(value));
  const launch = { installed: { login: { env: { HOME } } }, workingFolder: `${HOME}/app` };
  const given = (sources) => looks(launch, { sources, hook: ["pond"] });
  try {
    Deno.mkdirSync(`${HOME}/app/.claude`, { recursive: true });
    write("app/.claude/settings.json", { statusLine: { command: "projects", padding: 2 } });
    assert.match(given(null).statusLine.command, /projects/);
    assert.equal(given(null).statusLine.padding, 2);
    assert.doesNotMatch(given("user").statusLine.command, /projects/);
    assert.equal(given(null).theme, "auto");
    write(".claude.json", { theme: "dark-daltonized" });
    assert.equal(given(null).theme, undefined);
  } finally {
    Deno.removeSync(HOME, { recursive: true });
  }
});
