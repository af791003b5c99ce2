/** The project's one question about the programs that its git configuration names. */
import { applyFilters, filterCause, isFilterWithheld } from "../git/filters.ts";
import type { Git } from "../git/git.ts";
import { programLines } from "../git/own_programs.ts";
import { isRefusal, refusal } from "../refusals.ts";
import { block, line, list } from "../sheets/facts.ts";
import type { Asker, Question } from "../sheets/sheets.ts";
import type { LifecycleHost } from "./host.ts";

type Host = Pick<LifecycleHost, "projects" | "settings" | "sheets">;

/**
 * Git in the same folder, once the owner has been asked about programs that are not yet allowed.
 * Without them it goes on, unless one is a filter: then files would be wrong, so it rejects.
 */
export async function askAboutPrograms(
  { projects, settings, sheets }: Host,
  git: Git,
  asker: Asker,
): Promise<Git> {
  if (!git.programs || git.programs.isAllowed) return git;
  const { common } = await git.folders();
  // In turn, so that agents which start together share one sheet.
  return projects.inTurn(`programs ${common}`, async () => {
    const shown = await git.at(git.folder);
    if (!shown.programs || shown.programs.isAllowed) return shown;
    try {
      await sheets.ask(programsQuestion(shown, common), asker);
    } catch (error) {
      const isNo = isRefusal(error, "cannot-ask", "denied", "no-answer") && !asker.signal.aborted;
      if (isNo && !isFilterWithheld(shown)) return shown;
      throw isRefusal(error, "cannot-ask") ? refusal("git-programs", filterCause(shown)) : error;
    }
    await settings.allowPrograms(common, shown.programs.digest);
    // An answer covers only what the sheet showed.
    const now = await git.at(git.folder);
    if (now.programs && !now.programs.isAllowed) throw refusal("programs-changed");
    return now;
  });
}

/** The same for a worktree that has its files, which then all read as the filters decode them. */
export async function withPrograms(host: Host, worktree: Git, asker: Asker): Promise<Git> {
  const git = await askAboutPrograms(host, worktree, asker);
  await applyFilters(git);
  return git;
}

function programsQuestion({ programs }: Git, common: string): Question {
  return {
    agent: null,
    title: "Let git run this project's own programs?",
    body:
      "Its git configuration names them. Pond would run them outside any sandbox whenever it checks out, compares, merges or fetches, as git does in your terminal. An agent can edit that configuration, so allow only what you set up. Pond asks again if it changes.",
    facts: [
      line("Repository", common.replace(/\/\.git$/, "")),
      block("Programs", programLines(programs!.settings).join("\n")),
      ...list("Scripts in the repository that they run", programs!.scripts),
    ],
    grants: [{ id: "allow", label: "Allow them" }],
    denyLabel: "Don't allow",
  };
}
