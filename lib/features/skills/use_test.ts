import assert from "node:assert/strict";
import { SteeringFiles } from "../../core/worktrees/steering/files.ts";
import { homeAt } from "../../os/home.ts";
import { isRefusal, refusal } from "./refusals.ts";
import { loadSkill } from "./store.ts";
import { SkillUses } from "./use.ts";

Deno.test("a skill with the active one's files and another name is not taken as active", async () => {
  const root = Deno.realPathSync(Deno.makeTempDirSync());
  const home = homeAt(`${root}/pond`);
  Deno.mkdirSync(`${root}/app`);
  try {
    for (const name of ["first", "second"]) {
      Deno.mkdirSync(`${home.skills}/${name}`, { recursive: true });
      Deno.writeTextFileSync(`${home.skills}/${name}/SKILL.md`, "Body\n");
    }
    const { info } = await loadSkill(home, "first");
    const approved = { "approved-skill:first": info.hash };
    const uses = new SkillUses({
      home,
      steering: new SteeringFiles([]),
      settings: { get: (name) => approved[name], neverWithdraw() {} },
      sheets: { ask: () => Promise.reject(refusal("denied")) },
    });
    const plan = {
      restrictions: [],
      installed: { login: { env: { HOME: `${root}/home`, PATH: "/usr/bin:/bin" } } },
    };
    const cli = { confinement: { needs: () => [] } };
    const agent = {
      id: "a",
      cli,
      worktree: `${root}/app`,
      record: { skill: "first" },
      live: { plan },
    };
    await uses.reopen(agent, plan);
    assert.match(await uses.activate(agent, { name: "first" }), /the skill "first"/);
    await assert.rejects(
      uses.activate(agent, { name: "second" }),
      (error) => isRefusal(error, "denied"),
    );
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
});
