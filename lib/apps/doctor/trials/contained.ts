import { hidesSecrets } from "../../../core/sandbox/enter.ts";
import { probeSandbox } from "../../../core/sandbox/probe.ts";
import { SteeringFiles } from "../../../core/worktrees/steering/files.ts";
import { openDecoyRoom, tryWaysOut } from "../../../features/contained/conformance.ts";
import { CLIS } from "../../clis.ts";
import { NO_SANDBOX, WEAKER } from "./contained_words.ts";

export async function containedFaults(root: string): Promise<string[]> {
  const folder = Deno.realPathSync(Deno.cwd());
  const { backEnd } = await probeSandbox(Deno.env.toObject(), folder);
  if (!backEnd) return [NO_SANDBOX];
  const steering = new SteeringFiles(CLIS.all.map(({ steering }) => steering));
  await using room = await openDecoyRoom({ folder, root, backEnd, steering });
  const { escaped, untried } = await tryWaysOut(room);
  return [
    ...escaped.map((name) => `lets it ${name}`),
    ...untried.map((name) => `could not try to ${name}`),
    ...(hidesSecrets(backEnd) ? [] : [WEAKER]),
  ].map((fault) => fault.toLowerCase());
}
