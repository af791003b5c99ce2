import { CLIS } from "../../clis.ts";
import { type Escapes, tryEscapes } from "../../../core/sandbox/conformance.ts";
import { type BackEnd, hidesSecrets } from "../../../core/sandbox/enter.ts";
import { probeSandbox } from "../../../core/sandbox/probe.ts";
import { SteeringFiles } from "../../../core/worktrees/steering/files.ts";
import { addSkills } from "../../../features/skills/add.ts";
import { openSandbox } from "../../../features/skills/sandbox.ts";
import { loadSkill } from "../../../features/skills/store.ts";
import { homeAt } from "../../../os/home.ts";
import type { Environment } from "../../../os/platform/system.ts";
import { type Finding, ok, REPORT_IT, warn } from "../finding.ts";
import { inScratchFolder } from "../scratch.ts";

export function checkSandbox(login: Environment): Promise<Finding> {
  return inScratchFolder(async (folder) => {
    const { backEnd, passedOver, advice } = await probeSandbox(login, folder);
    if (!backEnd) {
      const broken = passedOver.find(({ why }) => why === "does-not-work");
      const why = broken ? `${broken.name} does not work here` : "None is installed";
      return warn(`${why}, so a skill cannot be confined.`, advice!);
    }
    const { held, escaped, untried } = await tryOnDecoys(backEnd, folder);
    const upgrade = `Upgrade ${backEnd.name}. If it stays so: ${REPORT_IT}`;
    if (escaped.length > 0) {
      return warn(
        `${backEnd.name} lets a skill ${escaped.join(", ")}.`,
        `Use no skill that you do not trust. ${upgrade}`,
      );
    }
    if (held.length === 0) {
      return warn(`${backEnd.name} does not run a skill's commands.`, upgrade);
    }
    const stopped = `${backEnd.name} stops ${held.length} ways out`;
    return untried.length === 0 ? ok(`${stopped}.`) : warn(
      `${stopped}. These could not be tried: ${untried.join(", ")}.`,
      `The tries on sockets need perl. If you have it: ${REPORT_IT}`,
    );
  });
}

/** Opens a real sandbox for a made-up user, skill and project, all inside `folder`. */
async function tryOnDecoys(backEnd: BackEnd, folder: string): Promise<Escapes> {
  const home = `${folder}/home`;
  const pond = homeAt(`${home}/pond`);
  const [project, source] = [`${pond.worktrees}/app/task`, `${folder}/trial`];
  for (const path of [project, source, `${home}/tools`]) Deno.mkdirSync(path, { recursive: true });
  Deno.writeTextFileSync(`${source}/SKILL.md`, "Do nothing.\n");
  const secret = hidesSecrets(backEnd) ? `${project}/.env` : undefined;
  if (secret) Deno.writeTextFileSync(secret, "");
  const login = { HOME: home, PATH: `${home}/tools:/usr/bin:/bin` };
  await addSkills(pond, source, { cwd: folder, login });
  const skill = await loadSkill(pond, "trial");
  const steering = new SteeringFiles(CLIS.all.map(({ steering }) => steering));
  const sandbox = await openSandbox(skill, { steering, home: pond, project, login, backEnd });
  return tryEscapes({ folder, home, pondHome: pond.root, repo: `${home}/app`, login }, {
    ...sandbox,
    secret,
  });
}
