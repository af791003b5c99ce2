/** An owner with one agent, for tests of what happens to its work. */
import { PLAIN_SHELL } from "./world.ts";

export const plain = { claude: PLAIN_SHELL };

export async function ownedAgent(world, request = {}) {
  const owner = await world.owner();
  const agent = await owner.call("agent.new", { repo: world.repo, title: "Task", ...request });
  return { owner, agent, id: agent.id, tree: agent.worktree };
}

/** Makes a request that asks through a sheet, and grants it. Returns its result and the sheet. */
export async function granted(owner, command, args) {
  const reply = owner.call(command, args);
  const { grants } = await Promise.race([owner.nextSheet(), reply]);
  const [result, sheet] = await Promise.all([reply, owner.answer(grants[0].id)]);
  return { result, sheet };
}

export function facts(sheet) {
  return Object.fromEntries(sheet.facts.map(({ label, text }) => [label, text]));
}

export async function marksOf(owner, id, { remote } = {}) {
  await owner.call("marks.refresh", { remote });
  return (await owner.call("state.watch")).agents.find((agent) => agent.id === id).marks;
}
