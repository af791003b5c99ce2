import type { Parts } from "../../../core/agents/parts.ts";
import type { Friends } from "./friends.ts";

/** What taking a task and reporting on it work with. */
export interface TaskParts extends Parts {
  friends: Friends;
}
