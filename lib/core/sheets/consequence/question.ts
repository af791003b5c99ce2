import { line, picture } from "../facts.ts";
import type { Question } from "../sheets.ts";

interface Consequence {
  /** The control's label. */
  label: string;
  /** Where the control is, such as a site and its origin, or an app and its name. */
  place: { kind: "Site" | "App"; name: string };
  /** A PNG in base64. */
  crop?: string;
}

/** Asks before one use of a control with a consequence word, in a page or in an app. */
export function consequenceQuestion(
  agent: { id: string; title: string },
  { label, place, crop }: Consequence,
): Question {
  return {
    agent: agent.id,
    title: "Let this agent use this control?",
    body:
      "Its label suggests that it sends, buys, deletes or confirms something, which may not be undone. What the agent has read could have talked it into this. Your answer covers this one use.",
    facts: [
      line("Agent", agent.title),
      line(place.kind, place.name),
      line("Control", label),
      ...picture(crop),
    ],
    grants: [{ id: "allow", label: "Allow once" }],
    denyLabel: "Don't allow",
  };
}
