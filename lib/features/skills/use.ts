/** A skill in one agent: from the owner's `#name` to its end, and through a resume. */
import type { Agent } from "../../core/agents/agent.ts";
import type { AgentCli, Installed, LaunchPlan } from "../../core/agents/agent_cli.ts";
import { type BackEnd, hidesSecrets } from "../../core/sandbox/enter.ts";
import { probeSandbox } from "../../core/sandbox/probe.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import { AGENT_MARK } from "../../os/process/environment.ts";
import type { ActiveSkill } from "./api.ts";
import type { SkillsHost } from "./host.ts";
import { injection } from "./injection.ts";
import { noSandboxQuestion, secretsQuestion, skillQuestion } from "./questions.ts";
import { refusal } from "./refusals.ts";
import { closeSandbox, hideSecrets, openSandbox, type Sandbox, shownSecrets } from "./sandbox.ts";
import { SkillSettings } from "./settings.ts";
import type { Skill, SkillInfo } from "./skill.ts";
import { loadSkill } from "./store.ts";

/** Longer than a server is given to start. */
const SERVERS_TIMEOUT_MS = 15_000;

export interface SkillUse {
  info: SkillInfo;
  sandbox: Sandbox;
  /** The tools of its own servers, once they have started. */
  tools?: string[];
}

export class SkillUses {
  readonly sealed: SkillSettings;
  /** For each run of an agent, the skill whose sandbox it is in. */
  #uses = new WeakMap<LaunchPlan, SkillUse>();

  constructor(private host: SkillsHost) {
    this.sealed = new SkillSettings(host.settings);
  }

  of({ live }: Agent): SkillUse | undefined {
    return live ? this.#uses.get(live.plan) : undefined;
  }

  /** Either store is enough: an agent can edit the one, and the other is gone with the keyring. */
  nameOf(agent: Agent): string | null {
    return this.sealed.active(agent.id) ?? agent.record.skill;
  }

  view(agent: Agent): ActiveSkill | null {
    const use = this.of(agent);
    if (use) return { name: use.info.name, state: use.sandbox.enter ? "sandboxed" : "unsandboxed" };
    const name = this.nameOf(agent);
    return name === null ? null : { name, state: agent.live ? "blocked" : "stopped" };
  }

  async remember(agent: Agent, name: string | null): Promise<void> {
    agent.save({ skill: name });
    await this.sealed.setActive(agent.id, name ?? undefined);
  }

  /** For a resume. It stays blocked if it would need the owner's word again. */
  async reopen(agent: Agent, plan: LaunchPlan): Promise<void> {
    const { home } = this.host;
    const name = this.nameOf(agent);
    if (name === null) return;
    requireConfinable(agent, plan);
    plan.confinement = "blocked";
    const skill = await loadSkill(home, name).catch(() => null);
    if (!skill || skill.info.hash !== this.sealed.approved(name)) return;
    const { installed } = plan;
    const { backEnd } = await probeSandbox(installed.login.env, home.scratch);
    const use = backEnd && await this.#open(agent, { skill, installed, backEnd }).catch(() => null);
    if (!use) return;
    if (shownSecrets(use.sandbox).length > 0) return closeSandbox(use.sandbox);
    this.#uses.set(plan, use);
    plan.confinement = use.sandbox;
  }

  /** Before each tool call, since the owner or a setup command may have added a secret. */
  async refresh(agent: Agent): Promise<void> {
    const use = this.of(agent);
    if (use) await hideSecrets(use.sandbox, agent.live!.plan.installed.login.env);
  }

  /** Once the run has ended. */
  async close(plan: LaunchPlan): Promise<void> {
    const use = this.#uses.get(plan);
    if (use) await closeSandbox(use.sandbox);
  }

  /** Resolves with the skill's text for the model, which must not get it before the sandbox is on. */
  async activate(agent: Agent, { name, asker }: { name: string; asker: Asker }): Promise<string> {
    const { home, sheets, changes, feed } = this.host;
    const { live } = agent;
    if (!live) throw refusal("not-running");
    requireConfinable(agent, live.plan);
    const skill = await loadSkill(home, name);
    const { info } = skill;
    const current = this.#uses.get(live.plan);
    // The hash alone is not enough: it does not cover a name that comes from the folder.
    if (current?.info.name === name && current.info.hash === info.hash) {
      return injection(skill, current.sandbox);
    }

    const { installed } = live.plan;
    const { backEnd, advice = "" } = await probeSandbox(installed.login.env, home.scratch);
    const approved = this.sealed.approved(name);
    if (approved !== info.hash) {
      const facts = { hasChanged: approved !== undefined, hidesSecrets: hidesSecrets(backEnd) };
      await sheets.ask(skillQuestion(agent.record, info, facts), asker);
      await this.sealed.approve(name, info.hash);
    }
    if (!backEnd && live.plan.containment) throw refusal("contain-skill");
    if (!backEnd) await sheets.ask(noSandboxQuestion(agent.record, info, advice), asker);
    const use = await this.#open(agent, { skill, installed, backEnd });
    let spare: SkillUse | undefined = use;
    try {
      const shown = backEnd ? shownSecrets(use.sandbox) : [];
      if (shown.length > 0) await sheets.ask(secretsQuestion(agent.record, info, shown), asker);
      await agent.lifecycle.run(async () => {
        if (agent.live !== live || !live.run.tab.terminal.running) throw refusal("not-running");
        await this.remember(agent, name);
        confinementOf(agent).change(live.folder, use.sandbox);
        spare = this.#uses.get(live.plan);
        this.#uses.set(live.plan, use);
      });
    } finally {
      if (spare) await closeSandbox(spare.sandbox);
    }
    feed.add(
      agent.id,
      "grant",
      `The skill ${name} is active, ${backEnd ? "in its sandbox" : "with no sandbox"}.`,
    );
    changes.notify();
    await changes.until(() => info.servers.length === 0 || use.tools !== undefined, {
      ms: SERVERS_TIMEOUT_MS,
    });
    return injection(skill, use.sandbox);
  }

  /** The conversation goes on, with the skill's text still in it. */
  end(agent: Agent): Promise<void> {
    return agent.lifecycle.run(async () => {
      const { live } = agent;
      await this.remember(agent, null);
      if (!live?.run.tab.terminal.running) return;
      const use = this.#uses.get(live.plan);
      confinementOf(agent).change(live.folder, live.plan.containment ?? "off");
      this.#uses.delete(live.plan);
      this.host.changes.notify();
      if (use) await closeSandbox(use.sandbox);
    });
  }

  async #open(
    agent: Agent,
    { skill, installed, backEnd }: { skill: Skill; installed: Installed; backEnd: BackEnd | null },
  ): Promise<SkillUse> {
    const { home, steering } = this.host;
    const sandbox = await openSandbox(skill, {
      home,
      steering,
      project: agent.worktree,
      checkout: agent.record.repo,
      login: { ...installed.login.env, [AGENT_MARK]: agent.id },
      backEnd,
      alsoRead: confinementOf(agent).needs(installed),
    });
    return { info: skill.info, sandbox };
  }
}

function requireConfinable(agent: Agent, { restrictions }: LaunchPlan): void {
  confinementOf(agent);
  if (restrictions.includes("confinement")) throw refusal("skill-restricted");
}

function confinementOf({ cli }: Agent): NonNullable<AgentCli["confinement"]> {
  if (!cli.confinement) throw refusal("skill-cli");
  return cli.confinement;
}
