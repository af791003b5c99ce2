import type { Settings } from "../../core/settings/settings.ts";

/** The sealed settings about skills. */
export class SkillSettings {
  constructor(private settings: Settings) {
    settings.neverWithdraw("skill");
  }

  /** The hash of the content that the owner last agreed to use. */
  approved(name: string): string | undefined {
    return this.settings.get(`approved-skill:${name}`);
  }

  approve(name: string, hash: string | undefined): Promise<void> {
    return this.settings.set(`approved-skill:${name}`, hash);
  }

  active(agent: string): string | undefined {
    return this.settings.get(`skill:${agent}`);
  }

  setActive(agent: string, name: string | undefined): Promise<void> {
    return this.settings.set(`skill:${agent}`, name);
  }
}
