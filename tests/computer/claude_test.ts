import assert from "node:assert/strict";
import { eventually } from "../support/waiting.ts";
import { stageTest } from "./support/stage.ts";

const call = (name, input) => ({ tool: `mcp__pond-computer__${name}`, input });

stageTest(
  "the real Claude Code fills in and submits a form",
  { claude: undefined },
  async (stage) => {
    const { world, owner, desktop } = stage;
    const allow = ["mcp__pond-computer"];
    world.write(".claude/settings.json", JSON.stringify({ permissions: { allow } }));
    const fields = ["--add-entry=First name", "--add-entry=City", "--add-password=PIN"];
    const zenity = stage.start("zenity", ["--forms", "--ok-label=Submit", ...fields]);
    const output = zenity.stdout.setEncoding("utf8").toArray();
    await eventually(() => desktop.activeTitle());

    const window = (results) => JSON.parse(results[1]).windows[0].window;
    const find = (results, pattern) => [...results[2].matchAll(pattern)].map(([, name]) => name);
    world.api.script.FORM = [
      call("request_access", { apps: ["zenity"], reason: "To fill in the form" }),
      call("list_windows"),
      (results) => call("snapshot", { window: window(results) }),
      (results) => call("type", { window: window(results), text: "Zoë\t東京\tsecret" }),
      (results) => call("screenshot", { window: window(results) }),
      (results) => call("click", { element: find(results, /(e\d+) button "Submit"/g)[0] }),
    ];
    const { id } = await world.json(["new", "fill in the FORM"]);
    assert.match((await owner.answer("allow")).title, /see and use these apps/);
    assert.match((await owner.answer("allow")).title, /use this control/);
    assert.equal((await output).join(""), "Zoë|東京|\n");

    await world.status(id, "idle");
    assert.match(world.api.toolResults()[3], /cannot type or paste into a secure field/);
    assert.match(JSON.stringify(world.api.requests.at(-1)), /"media_type":"image\/png"/);
    // The burst ends with the agent's turn.
    assert.ok(owner.messages.some(({ state }) => state?.agents[0]?.driving));
    assert.equal((await owner.status(id, "idle")).driving, null);
  },
);
