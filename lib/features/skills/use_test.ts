import assert from "node:assert/strict";
import { isRefusal, Refusal } from "../../core/refusals.ts";
import { loadSkill } from "./store.ts";
import { activateSkill } from "./use.ts";

Deno.test("a skill with the active one's files and another name is not taken as active", async () => {
  const home = { skills: Deno.makeTempDirSync() };
  try {
    for (const name of ["first", "second"]) {
      Deno.mkdirSync(`${home.skills}/${name}`);
      Deno.writeTextFileSync(`${home.skills}/${name}/SKILL.md`, "Body\n");
    }
    const { info } = await loadSkill(home, "first");
    const agent = { record: {}, live: { skill: { info, sandbox: {} } } };
    const parts = {
      home,
      settings: { approvedSkill: () => undefined },
      sheets: { ask: () => Promise.reject(new Refusal("denied")) },
    };
    assert.match(await activateSkill(parts, agent, { name: "first" }), /the skill "first"/);
    await assert.rejects(
      activateSkill(parts, agent, { name: "second" }),
      (error) => isRefusal(error, "denied"),
    );
  } finally {
    Deno.removeSync(home.skills, { recursive: true });
  }
});
