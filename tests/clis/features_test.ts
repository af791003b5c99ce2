/** What Pond's features need of an agent's CLI. */
import assert from "node:assert/strict";
import { encode } from "fast-png";
import { cliTest } from "../support/clis.ts";

const PICTURE = encode({ width: 2, height: 2, data: new Uint8Array(16).fill(200) });

cliTest("attachments reach it, and its conversation can be read", {
  script: { FIRST: [{ text: "A heron." }], SECOND: [{ text: "An egret." }] },
}, async (world, cli, t) => {
  const owner = await world.owner();
  const picture = world.write("a bird, é.png", PICTURE);
  const pictures = () =>
    JSON.stringify(cli.api.requests.at(-1)).match(/"type":"(input_)?image"/g)?.length;
  const { id } = await cli.start("--attach", picture, "FIRST, what is this?");

  await t.step("an image goes with the first prompt, and with a later one", async () => {
    await world.status(id, "idle");
    assert.equal(pictures(), 1);
    await world.json(["send", id, "--attach", picture, "SECOND, and this?"]);
    await world.status(id, "idle");
    assert.equal(pictures(), 2);
  });
  await t.step("its last reply, its words and its title", async () => {
    assert.equal((await world.pond(["read", id, "--reply"])).stdout, "An egret.\n");
    assert.match(JSON.stringify(await owner.call("history.search", { text: "heron" })), /A heron/);
    if (cli.id === "codex") await owner.until(() => owner.agent(id).title === "Title");
  });
});
