/** What computer use asks the owner. Text from the agent or the screen goes only into `facts`. */
import { consequenceQuestion, type PicturedQuestion } from "../consequence/question.ts";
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

export function confirmQuestion(agent: Named, asked: LinkArgs<"confirm">): PicturedQuestion {
  const { app, label, crop } = asked;
  if (label !== null) {
    return consequenceQuestion(agent, { label, place: { kind: "App", name: app.name }, crop });
  }
  return {
    agent: agent.id,
    title: "Let this agent act where Pond cannot check?",
    body:
      "This window does not say what its controls are. Pond cannot keep the agent from a password field in it, or ask you before it sends, buys or deletes.",
    facts: [line("Agent", agent.title), appLine(app)],
    crop,
    grants: [{ id: "allow", label: "Allow in this window" }],
    denyLabel: "Don't allow",
  };
}
