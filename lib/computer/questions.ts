/** What computer use asks the owner. Text from the agent or the screen goes only into `facts`. */
import type { Question } from "../sheets/sheets.ts";
import type { LinkArgs } from "./link.ts";

type Named = { id: string; title: string };
type Fact = Question["facts"][number];

const line = (label: string, text: string): Fact => ({ label, text, form: "line" });
const appLine = ({ name, id }: { name: string; id: string }) => line("App", `${name} (${id})`);

export function accessQuestion(agent: Named, { apps, reason }: LinkArgs<"access">): Question {
  return {
    agent: agent.id,
    title: "Let this agent see and use these apps?",
    body:
      "It can read their windows, click and type in them until it stops. Its screenshots go to Claude, and Claude Code keeps them in the session's history. Press Esc to stop it while it drives, or Control-Esc at any time.",
    facts: [
      line("Agent", agent.title),
      ...apps.map(appLine),
      { label: "Its reason", text: reason, form: "block" },
    ],
    grants: [{ id: "allow", label: "Allow for this session" }],
    denyLabel: "Don't allow",
  };
}

export function confirmQuestion(agent: Named, asked: LinkArgs<"confirm">): Question {
  return {
    agent: agent.id,
    title: "Let this agent act where Pond cannot check?",
    body:
      "This app does not say what its controls are. Pond cannot keep the agent from its password fields, or ask you before it sends, buys or deletes.",
    facts: [line("Agent", agent.title), appLine(asked.app), line("It wants to", asked.action)],
    grants: [{ id: "allow", label: "Allow for this session" }],
    denyLabel: "Don't allow",
  };
}
