/** The installed skills, as last read, and the changes to them. */
import { signal } from "@preact/signals";
import type { Result } from "../../lib/apps/daemon/api.ts";
import { call } from "../link/daemon.ts";
import { ask } from "../model/sheets.ts";
import { agents } from "../model/state.ts";
import { note } from "../model/toasts.ts";
import { plural } from "../model/words.ts";
import { type Outcome, outcomeOf } from "../parts/use_request.ts";

export const library = signal<Outcome<Result<"skill.list">>>({});

/** The add field's text and what became of it. A download goes on while another page is in view. */
export const source = signal("");
export const isAdding = signal(false);
export const lastAdd = signal<Outcome<Result<"skill.add">>>({});

let reads = 0;

export async function readLibrary(): Promise<void> {
  const read = ++reads;
  const outcome = await outcomeOf(call("skill.list", {}));
  if (read === reads) library.value = outcome;
}

export async function addSkills(): Promise<void> {
  const typed = source.value;
  if (isAdding.value || !typed.trim()) return;
  isAdding.value = true;
  lastAdd.value = {};
  const outcome = await outcomeOf(call("skill.add", { source: typed.trim() }));
  if (outcome.value) await readLibrary();
  if (outcome.value && source.value === typed) source.value = "";
  lastAdd.value = outcome;
  isAdding.value = false;
}

export function removeSkill(name: string): void {
  const users = agents.value.filter(({ skill }) => skill?.name === name).length;
  ask({
    title: "Remove this skill?",
    body: "Pond deletes its own copy. The folder or repository that it came from is not touched." +
      (users
        ? ` It is active in ${plural(users, "agent")}, where it stays until you end it, and ` +
          "blocks the tools after a resume."
        : ""),
    facts: [{ label: "Skill", text: name, form: "line" }],
    grantLabel: "Remove skill",
    async onGrant() {
      await call("skill.remove", { name });
      lastAdd.value = {};
      await readLibrary();
      note("Removed the skill.");
    },
  });
}
