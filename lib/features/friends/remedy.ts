import type { Group } from "./api.ts";

/** What is wrong with a group that is stuck, and what mends it. Null for any other. */
export function remedyFor({ status, admin }: Group, me?: string): string | null {
  const anew = "make a new group";
  const lasting = (members: string) => `If this lasts, ${admin === me ? anew : members}.`;
  const rejoin = "leave the group and ask its admin to add you again";
  switch (status) {
    case "gap":
      return `Pond is asking the relay for the group's missing history. ${
        lasting("ask the admin to add you again")
      }`;
    case "fork":
      return `The relay shows another history than the one you have. ${lasting(rejoin)}`;
    case "rollback":
    case "denied":
      return `The relay has lost some or all of the group. Members put it back as they come online, so ask each to start Pond. ${
        lasting(`ask the admin to ${anew}`)
      }`;
    case "locked":
      return admin === me
        ? "A member changed the group's key without you. Pond is sending a new one."
        : "A member changed the group's key without you. Ask the admin to add you again.";
    default:
      return null;
  }
}
