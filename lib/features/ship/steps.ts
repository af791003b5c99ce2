/** A commit, a push, or both: each is one sheet, with the text to edit and the facts to confirm. */
import { Refusal } from "../../base/refusal.ts";
import type { Agent } from "../../core/agents/agent.ts";
import { uncommittedFiles } from "../../core/git/diff.ts";
import { inScratch } from "../../core/git/scratch.ts";
import type { Asker } from "../../core/sheets/sheets.ts";
import { failureOf } from "../../protocol/answer.ts";
import type { Texts } from "./api.ts";
import { makeCommit, planCommit } from "./commit.ts";
import { checkCommits } from "./filter_guard.ts";
import type { Forms } from "./forms.ts";
import type { GitTabs } from "./git_tab.ts";
import type { ShipHost } from "./host.ts";
import { makePush, planPush, type PushPlan } from "./push.ts";
import { commitQuestion, notDraftQuestion, pushQuestion } from "./questions.ts";
import { isRefusal, refusal } from "./refusals.ts";

export type StepHost = ShipHost & { forms: Forms; gitTabs: GitTabs };

/** Why no pull request was opened after a push that succeeded, if none was and none is open. */
export type Problem = string | null;

export function commitStep(host: StepHost, agent: Agent, asker: Asker): Promise<void> {
  return inScratch(host.home.scratch, async (folder) => {
    const plan = await planCommit(host, agent, { folder, asker });
    const answer = await host.forms.ask(agent, commitQuestion(agent.record, plan), plan, asker);
    await makeCommit(host, agent, plan, answer);
    host.forms.forget(agent, "subject", "body");
  });
}

export async function pushStep(
  host: StepHost,
  agent: Agent,
  { asker, wasChanged = false }: { asker: Asker; wasChanged?: boolean },
): Promise<Problem> {
  const plan = await planPush(host, agent);
  const { git, head: commit } = plan.position;
  const uncommitted = await uncommittedFiles(git, host.home.scratch);
  const question = pushQuestion(agent.record, plan, { uncommitted, wasChanged });
  const { texts } = await host.forms.ask(agent, question, plan, asker);
  return pushAndOpen(host, agent, plan, { commit, texts, asker });
}

export function commitAndPushStep(host: StepHost, agent: Agent, asker: Asker): Promise<Problem> {
  const { forms } = host;
  return inScratch(host.home.scratch, async (folder) => {
    const first = await planCommit(host, agent, { folder, asker });
    const plan = await planPush(host, agent, { isAfterCommit: true });
    if (plan.position.head !== first.position.head) throw refusal("branch-moved");
    const wanted = { ...first, ...plan, suggested: { ...first.suggested, ...plan.suggested } };
    const answer = await forms.ask(agent, commitQuestion(agent.record, first, plan), wanted, asker);
    const commit = await makeCommit(host, agent, first, answer);
    forms.forget(agent, "subject", "body");
    try {
      // A merge brings commits that the sheet did not list.
      if (!commit || first.isMerge) {
        return await pushStep(host, agent, { asker, wasChanged: !commit });
      }
      await checkCommits(plan.position.git, { head: commit, without: plan.published });
      return await pushAndOpen(host, agent, plan, { commit, texts: answer.texts, asker });
    } catch (error) {
      throw new Refusal(failureOf(error), "The commit was made.");
    }
  });
}

async function pushAndOpen(
  host: StepHost,
  agent: Agent,
  plan: PushPlan,
  { commit, texts, asker }: { commit: string; texts: Texts; asker: Asker },
): Promise<Problem> {
  const { branch = plan.branch, title = "", description: body = "" } = texts;
  await makePush(host, agent, plan, { commit, name: branch });
  host.forms.forget(agent, "branch");
  await host.hooks.run("pushed", agent).catch(() => {});
  if (!plan.opening) return plan.isGitHub ? null : refusal("not-github").message;
  const { github, base } = plan.opening;
  const wanted = { branch, base, title, body };
  try {
    await github.create({ ...wanted, draft: true }).catch(async (error) => {
      if (!isRefusal(error, "gh-no-drafts")) throw error;
      const question = notDraftQuestion(agent.record, { ...wanted, into: github.slug, commit });
      await host.sheets.ask(question, asker).catch(() => Promise.reject(error));
      await github.create({ ...wanted, draft: false });
    });
  } catch (error) {
    return `No pull request was opened, and your text is kept. ${failureOf(error).message}`;
  }
  agent.observe({ forkPull: null });
  host.forms.forget(agent, "title", "description");
  return null;
}
