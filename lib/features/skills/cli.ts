/** `pond skill`. It needs no daemon, and loads its code only when it runs. */
import { table } from "../../base/text/table.ts";
import { usageSentence } from "../../core/callers/operands.ts";
import type { Invocation, Output, Service, Subcommand } from "../../core/callers/subcommand.ts";
import { prepareHome } from "../../os/home.ts";
import { print, revoke } from "../../os/process/own.ts";
import { refusal } from "./refusals.ts";
import type { SkillInfo } from "./skill.ts";

const USAGE = "add DIR|GIT_URL | list | remove NAME | run NAME -- COMMAND...";

async function add({ home, env }: Invocation, [source]: string[]): Promise<Output> {
  const [{ addSkills }, { IGNORED }, { probeSandbox }] = await Promise.all([
    import("./add.ts"),
    import("./skill.ts"),
    import("../../core/sandbox/probe.ts"),
  ]);
  const result = await addSkills(home(), source, { cwd: Deno.cwd(), login: env });
  const { backEnd, advice } = await probeSandbox(env, home().skillWork);
  const warnings = [
    ...result.added.flatMap(({ name, ignored, notes }) =>
      [...ignored.map((what) => IGNORED[what]), ...notes].map((note) => `${name}: ${note}`)
    ),
    ...result.refused.map(({ folder, problem }) => `${folder} was not added: ${problem}`),
    ...(backEnd ? [] : [`No kernel sandbox works here. ${advice}`]),
  ];
  for (const warning of warnings) print(Deno.stderr, `pond: ${warning}`);
  const lines = result.added.map(({ name, replaced }) =>
    `${replaced ? "Replaced" : "Added"} #${name}`
  );
  return { json: { ...result, sandbox: backEnd?.name ?? null }, text: lines.join("\n") };
}

async function list({ home }: Invocation): Promise<Output> {
  const skills = await (await import("./store.ts")).listSkills(home());
  const rows = skills.map((
    skill,
  ) => [skill.name, "problem" in skill ? skill.problem : summary(skill)]);
  return {
    json: skills,
    text: rows.length
      ? table([["NAME", "DESCRIPTION"], ...rows])
      : "No skills. Add one with `pond skill add`.",
  };
}

function summary({ description }: SkillInfo): string {
  return description.replace(/^(.{99}).{2,}$/u, "$1…");
}

async function remove({ home }: Invocation, [name]: string[]): Promise<Output> {
  await (await import("./store.ts")).removeSkill(home(), name);
  return { json: { removed: name }, text: `Removed #${name}` };
}

async function run({ home, env }: Invocation, [name, ...command]: string[]): Promise<never> {
  const { runSkill } = await import("./run_skill.ts");
  Deno.exit(await runSkill(name, command, { home: home(), project: Deno.cwd(), login: env }));
}

/** Each with the least and the most operands that follow it. */
const ACTIONS = new Map<string, [typeof add, number, number]>([
  ["add", [add, 1, 1]],
  ["list", [list, 0, 0]],
  ["remove", [remove, 1, 1]],
  ["run", [run, 2, Infinity]],
]);

export const skill: Subcommand = {
  usage: USAGE,
  summary: "Add, list or remove skills, or run a command in one's sandbox",
  details: "run takes this folder as the project, and exits as the command does.",
  operands: [1, Infinity],
  run(invocation) {
    const [name, ...rest] = invocation.operands;
    const [action, least = 0, most = 0] = ACTIONS.get(name) ?? [];
    if (!action || rest.length < least || rest.length > most) {
      throw refusal("bad-usage", usageSentence("skill", USAGE));
    }
    revoke("net");
    prepareHome(invocation.home());
    if (name !== "add" && rest.length > 0) rest[0] = rest[0].replace(/^#/, "").toLowerCase();
    return action(invocation, rest);
  },
};

export const skillsService: Service = async (socket) => {
  const { serveSkills } = await import("./service.ts");
  revoke("sys", "net", "write");
  await serveSkills(socket);
};
