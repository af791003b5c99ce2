/** A pull request as Pond knows it. All its text is from outside, and cleaned. */
import { stripVTControlCharacters } from "node:util";
import { InnerPath, RefName, WebUrl } from "../../base/text/checked.ts";
import { clean, cleanLine, cleanMarkdown, cutTo } from "../../base/text/outside.ts";
import type { CheckNode, PullRequestNode, Said, ThreadNode } from "./github_queries.ts";

const MAX_CHECKS = 200;
const MAX_NAME_LENGTH = 200;
const MAX_REMARK_LENGTH = 8000;
const MAX_LOG_LINES = 80;
const MAX_LOG_LENGTH = 6000;

export interface Check {
  name: string;
  state: "passing" | "failing" | "pending";
  url: string | null;
}

export interface PullRequestSummary {
  number: number;
  url: string;
  state: "draft" | "open" | "merged" | "closed";
}

export type Decision = "approved" | "changes-requested" | "review-required";

/** A comment in an unresolved thread on some lines, or with no `path` what someone said about the whole. */
export interface Remark {
  key: string;
  author: string;
  text: string;
  path: string | null;
  side: "old" | "new";
  /** 0 for a whole file. */
  line: number;
  startLine?: number;
  /** The commit that `line` counts in. */
  commit?: string;
}

export interface WholePullRequest extends PullRequestSummary {
  id: string;
  title: string;
  base: string;
  /** The commit that it is at, and the one that merged it. */
  commit: string;
  mergedAs: string | null;
  /** Where its branch is. Null if that is gone, or has a name that Pond cannot use. */
  head: { owner: string; name: string; branch: string; takesPushes: boolean } | null;
  isOurs: boolean;
  hasConflicts: boolean;
  decision: Decision | null;
  /** The failing ones first. `job` is that of GitHub Actions, which has a log. */
  checks: (Check & { job: number | null; summary: string })[];
  remarks: Remark[];
}

export function isOpen(pullRequest: PullRequestSummary | null | undefined): boolean {
  return pullRequest?.state === "draft" || pullRequest?.state === "open";
}

export function pullRequestOf(
  node: PullRequestNode,
  all: { checks: CheckNode[]; threads: ThreadNode[]; isOurs: boolean },
): WholePullRequest {
  const { id, number, url, headRefOid: commit, headRepository, headRepositoryOwner } = node;
  const states = {
    OPEN: node.isDraft ? "draft" : "open",
    CLOSED: "closed",
    MERGED: "merged",
  } as const;
  const branch = RefName.safeParse(node.headRefName).data;
  const general = [
    ...node.latestReviews.nodes.filter(({ state }) => state !== "DISMISSED"),
    ...node.comments.nodes.filter(({ isMinimized }) => !isMinimized),
  ];
  return {
    id,
    number,
    url,
    state: states[node.state],
    title: cleanLine(node.title),
    base: node.baseRefName,
    commit,
    mergedAs: node.mergeCommit?.oid ?? null,
    head: branch && headRepository && headRepositoryOwner
      ? {
        owner: headRepositoryOwner.login,
        name: headRepository.name,
        branch,
        takesPushes: node.maintainerCanModify ||
          /^(WRITE|MAINTAIN|ADMIN)$/.test(headRepository.viewerPermission ?? ""),
      }
      : null,
    isOurs: all.isOurs,
    hasConflicts: node.mergeable === "CONFLICTING",
    decision: decisionOf(node),
    checks: latestChecks(all.checks),
    remarks: [
      ...all.threads.flatMap((thread) => threadRemarks(thread, commit)),
      ...general.map(remarkOf).filter(({ text }) => text),
    ],
  };
}

/** GitHub gives a decision only where the base requires reviews. */
function decisionOf({ reviewDecision, latestReviews }: PullRequestNode): Decision | null {
  const said = reviewDecision ? [reviewDecision] : latestReviews.nodes.map(({ state }) => state);
  if (said.includes("CHANGES_REQUESTED")) return "changes-requested";
  if (said.includes("APPROVED")) return "approved";
  return said.includes("REVIEW_REQUIRED") ? "review-required" : null;
}

/** A commit keeps every run of a check. Ids rise, and a run that still waits has no time yet. */
function latestChecks(nodes: CheckNode[]): WholePullRequest["checks"] {
  const age = (node: CheckNode) => node.databaseId ?? Date.parse(node.createdAt ?? "");
  const latest = new Map<string, CheckNode>();
  for (const node of nodes) {
    const key = JSON.stringify([node.name, node.context, node.checkSuite]);
    if (!(latest.has(key) && age(latest.get(key)!) > age(node))) latest.set(key, node);
  }
  const rank = ({ state }: Check) => ["failing", "pending", "passing"].indexOf(state);
  return [...latest.values()].map(checkOf).sort((a, b) => rank(a) - rank(b)).slice(0, MAX_CHECKS);
}

function checkOf(node: CheckNode): WholePullRequest["checks"][number] {
  const outcome = node.conclusion || node.state || "PENDING";
  const summary = [node.title, node.summary, node.description].filter(Boolean).join("\n");
  return {
    name: cleanLine(node.name ?? node.context ?? "").slice(0, MAX_NAME_LENGTH).toWellFormed(),
    state: ["SUCCESS", "NEUTRAL", "SKIPPED"].includes(outcome)
      ? "passing"
      : ["PENDING", "EXPECTED"].includes(outcome)
      ? "pending"
      : "failing",
    url: WebUrl.safeParse(node.detailsUrl ?? node.targetUrl).data ?? null,
    job: node.checkSuite?.workflowRun ? node.databaseId ?? null : null,
    summary: cutTo(MAX_LOG_LENGTH, clean(summary)),
  };
}

function remarkOf({ id, author, body }: Said): Remark {
  return {
    key: id,
    author: cleanLine(author?.login ?? "ghost").slice(0, MAX_NAME_LENGTH),
    text: cutTo(MAX_REMARK_LENGTH, cleanMarkdown(body)),
    path: null,
    side: "new",
    line: 0,
  };
}

/** A thread whose lines have since changed has a place only in the commit that it was made on. */
function threadRemarks(thread: ThreadNode, head: string): Remark[] {
  const said = thread.comments.nodes.filter(({ state }) => state !== "PENDING");
  if (thread.isResolved) return [];
  const side = thread.diffSide === "LEFT" ? "old" : "new";
  const [line, startLine, commit] = thread.line
    ? [thread.line, thread.startLine, head]
    : [thread.originalLine, thread.originalStartLine, said[0]?.originalCommit?.oid];
  return said.map((comment) => ({
    ...remarkOf(comment),
    path: InnerPath.safeParse(thread.path).data ?? null,
    side,
    line: line ?? 0,
    startLine: startLine ?? undefined,
    commit: side === "new" ? commit : undefined,
  }));
}

/** The last lines up to its last error, since a job's log ends with the runner's clearing up. */
export function endOfLog(log: string): string {
  const error = log.lastIndexOf("##[error]");
  const lineEnd = error === -1 ? -1 : log.indexOf("\n", error);
  const end = lineEnd === -1 ? log.length : lineEnd;
  const tail = stripVTControlCharacters(log.slice(Math.max(0, end - 10 * MAX_LOG_LENGTH), end))
    .replace(/^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm, "");
  return clean(tail).split("\n").slice(-MAX_LOG_LINES).join("\n").slice(-MAX_LOG_LENGTH)
    .toWellFormed();
}
