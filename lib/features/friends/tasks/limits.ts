/** docs/friends.md lists these. */
export const MAX_TASK_TITLE_LENGTH = 200;
/** At four bytes for each, a body fits in one item, and when quoted in one prompt. */
export const MAX_TASK_BODY_LENGTH = 12_000;
export const MAX_TASK_PROGRESS_LENGTH = 500;
export const MAX_SUMMARY_LENGTH = 2000;
/** For each member of each group, so that one who floods pushes out nobody else's. */
export const MAX_UNFINISHED_TASKS = 50;
export const ENDED_TASKS_KEPT = 50;
/** For all of a group's former members together. */
export const FORMER_TASKS_KEPT = 200;
export const NOTES_KEPT = 20;
export const MAX_PROJECTS = 12;
export const MAX_PROJECT_KEY_LENGTH = 200;
export const AT_ONCE = { least: 1, most: 3, defaultBase: 1 };
export const A_DAY = { least: 1, most: 20, defaultBase: 5 };
export const CARD_SECONDS = 100;
export const NEAR_LIMIT_PERCENT = 90;
/** A shorter value, such as "true", would be found in harmless text. */
export const MIN_SECRET_LENGTH = 6;
