/**
 * What is chosen for each agent. Anyone may ask for something tighter than its project's setting,
 * and only the owner for something looser.
 */
import * as z from "zod";
import type { Refusal } from "../../base/refusal.ts";
import * as checked from "../../base/text/checked.ts";
import { refusal } from "../refusals.ts";
import { AGENT_MODES, isLooser, MODE_NAMES } from "../settings/permission_modes.ts";
import type { Asker } from "../sheets/sheets.ts";
import type { Agent } from "./agent.ts";
import type { AgentCli } from "./agent_cli.ts";
import type { LifecycleHost } from "./host.ts";
import { looserQuestion } from "./questions.ts";
import type { Choices } from "./views.ts";

const word = z.string("must be text").trim().toLowerCase();

/** For a request. One that is left out is the project's, and a null is the CLI's own. */
export const CHOICES = {
  cli: word.pipe(checked.Choice).optional(),
  model: checked.Choice.nullish(),
  effort: word.pipe(checked.Choice).nullish(),
  mode: word.pipe(z.enum(AGENT_MODES)).optional(),
  contained: z.boolean().optional(),
};

export interface Chooser extends Choices {
  asker: Asker;
  /** The owner made these choices, or has just seen them on a sheet. */
  isGranted?: boolean;
}

export type Chosen = Required<Omit<Choices, "mode">> & Pick<Chooser, "mode" | "isGranted">;

/** Throws unless the CLI has them. It would take an unknown effort for its default, and not say so. */
export function checkChoices(cli: AgentCli, { mode, effort }: Choices): void {
  if (mode && !cli.modes.includes(mode)) {
    const modes = AGENT_MODES.filter((mode) => cli.modes.includes(mode));
    throw refusal("bad-argument", `${cli.name}'s modes are ${modes.join(", ")}.`);
  }
  if (effort && !cli.efforts.includes(effort)) {
    throw refusal("bad-argument", `${cli.name}'s efforts are ${cli.efforts.join(", ")}.`);
  }
}

/** Null if an agent of this CLI can be contained here. */
export async function whyNotContained(
  { hooks }: Pick<LifecycleHost, "hooks">,
  cli: AgentCli,
): Promise<Refusal | null> {
  const [answer = refusal("cannot-contain")] = await hooks.run("canContain", cli);
  return answer === true ? null : answer;
}

/** Fills in the project's defaults for a new agent, and asks the owner about anything looser. */
export async function settleChoices(
  host: LifecycleHost,
  request: Chooser & { prompt?: string },
  { cli, repo, title, isStrangers }: {
    cli: AgentCli;
    repo: string;
    title: string;
    isStrangers: boolean;
  },
): Promise<Chosen> {
  const defaults = host.projects.defaults(repo);
  const own = host.clis.stored(defaults.cli) === cli ? defaults : { model: null, effort: null };
  const { model = own.model, effort = own.effort, mode } = request;
  const byDefault = defaults.contained || (isStrangers && !await whyNotContained(host, cli));
  const { contained = byDefault } = request;
  const why = contained && await whyNotContained(host, cli);
  if (why) throw why;

  const usual = host.settings.modeOfNewAgent(repo);
  const isGranted = isLooser(mode ?? usual, usual);
  const isLifted = byDefault && !contained;
  if ((isGranted || isLifted) && !request.isGranted) {
    const facts = { mode: mode ?? usual, usual, isLifted, contained, repo, title };
    await host.sheets.ask(looserQuestion({ ...facts, prompt: request.prompt }, cli), request.asker);
  }
  return { cli: cli.id, model, effort, mode, contained, isGranted };
}

/** Only for choices that `settleChoices` gave, or that the owner made. */
export async function sealChoices(
  { settings }: Pick<LifecycleHost, "settings">,
  agent: Agent,
  { mode, contained, isGranted }: Pick<Chooser, "mode" | "contained" | "isGranted">,
): Promise<void> {
  if (contained !== undefined) await settings.setContained(agent.id, contained);
  if (mode) await settings.setAgentMode(agent.record, mode, { isGranted: isGranted ?? false });
}

/**
 * Whether what starts for the agent now is contained. Throws if it must be and cannot. When the seal
 * cannot tell, it is contained wherever that works, since elsewhere it never was.
 */
export async function startsContained(
  host: Pick<LifecycleHost, "hooks" | "settings">,
  agent: Agent,
): Promise<boolean> {
  await host.settings.ready;
  const must = agent.mustBeContained;
  if (must === false) return false;
  const why = await whyNotContained(host, agent.cli);
  if (why && must) throw why;
  if (!why && !must) {
    agent.warn(
      "It runs contained, because Pond cannot tell from its sealed settings whether it must. Unlock the keyring and restart the agent, or turn Contained off for it in the window.",
    );
  }
  return !why;
}

/** Says so if the agent starts in another mode than was chosen for it. */
export function warnOfMode({ settings }: Pick<LifecycleHost, "settings">, agent: Agent): void {
  const { record, cli, mode } = agent;
  const allowed = settings.modeFor(record);
  const wanted = record.mode ?? settings.permissionMode(record.repo);
  const start = `It started in ${MODE_NAMES[mode]} mode, because`;
  if (mode !== allowed) agent.warn(`${start} ${cli.name} has no mode ${MODE_NAMES[allowed]}.`);
  else if (mode === wanted || settings.isKeptManual(agent.id)) return;
  else if (settings.isHidden) {
    agent.warn(`${start} Pond cannot read its sealed settings to tell what you allowed it.`);
  } else if (record.mode && settings.seal !== "sealed") {
    agent.warn(
      `${start} Pond could not seal your choice, so it ended with the daemon. Choose again in the window.`,
    );
  } else if (record.mode) {
    agent.warn(
      `${start} your settings no longer allow it ${
        MODE_NAMES[wanted]
      }. Choose again in the window.`,
    );
  }
}
