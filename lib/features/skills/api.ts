export interface ActiveSkill {
  name: string;
  /**
   * "unsandboxed": the owner agreed to go on with no kernel sandbox. "blocked": it could not be set
   * up again on a resume, so nothing runs until the owner types its name again, or ends it.
   */
  state: "sandboxed" | "unsandboxed" | "blocked" | "stopped";
}
