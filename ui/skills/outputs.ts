/** What skills have left in their workspaces, as last read for each agent. */
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { AgentState, Result } from "../../lib/apps/daemon/api.ts";
import type { OutputFile } from "../../lib/features/skills/output.ts";
import { call } from "../link/daemon.ts";
import { ask } from "../model/sheets.ts";
import { attempt, note } from "../model/toasts.ts";
import { plural } from "../model/words.ts";
import { type Outcome, outcomeOf } from "../parts/use_request.ts";

export type Output = Result<"skill.output">[number];

export const outputs = signal<Readonly<Record<string, Outcome<Output[]> | undefined>>>({});

const lastRead = new Map<string, unknown>();

export async function readOutput(id: string): Promise<void> {
  const read = outcomeOf(call("skill.output", { id }));
  lastRead.set(id, read);
  const outcome = await read;
  if (lastRead.get(id) !== read) return;
  // After a failure the last list is kept, so that the tab stays and can say what went wrong.
  outputs.value = { ...outputs.value, [id]: { value: outputs.value[id]?.value, ...outcome } };
}

/** Reads it for the agent in view, and again whenever a skill may have written more. */
export function useOutput({ id, skill, status, statusSince }: AgentState): void {
  useEffect(() => {
    if (status !== "archived") readOutput(id);
  }, [id, skill?.name, status === "archived", skill && statusSince]);
}

/** A kept version counts even when the file that replaced it has left the workspace. */
export function sizeOf({ files, replaced }: Output): number {
  return files.length || replaced.length;
}

export function outputCount(id: string): number {
  return (outputs.value[id]?.value ?? []).reduce((sum, output) => sum + sizeOf(output), 0);
}

/** The tab outlasts the skill if it left any output. */
export function hasSkillTab({ id, skill }: AgentState): boolean {
  return skill !== null || outputCount(id) > 0;
}

export function newFiles({ files }: Output): OutputFile[] {
  return files.filter(({ copy }) => copy === "adds");
}

/** Replaces only what was listed so, and stops at the first failure. */
export async function copyOutput(id: string, name: string, files: OutputFile[]): Promise<void> {
  const copied: string[] = [];
  for (const { path, copy } of files) {
    if (!await attempt(call("skill.copy", { id, name, path, replace: copy === "replaces" }))) break;
    copied.push(path);
  }
  await readOutput(id);
  if (copied.length > 0) note(`Copied ${plural(copied.length, "file")} into the project.`);
}

export function askToReplace(id: string, name: string, file: OutputFile): void {
  ask({
    title: "Replace the project's file?",
    body: "The skill's file takes its place, over any edits that are not committed. Pond keeps " +
      "the file as it is now, and Restore in this tab puts it back.",
    facts: [{ label: "File", text: file.path, form: "line" }],
    grantLabel: "Replace the file",
    onGrant: () => copyOutput(id, name, [file]),
  });
}

export async function restoreFile(id: string, name: string, path: string): Promise<void> {
  if (await attempt(call("skill.restore", { id, name, path }))) note("Restored the file.");
  await readOutput(id);
}
