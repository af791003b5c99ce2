export const MAX_COMMENTS = 200;
export const MAX_COMMENT_LENGTH = 4000;
export const MAX_QUOTE_LENGTH = 300;
export const MAX_AUTHOR_LENGTH = 100;
/** Sent comments and other people's, for each agent. Those that were closed go first. */
export const MAX_REMARKS = 1000;
/** A larger file is not compared, expanded or shown as an image. */
export const MAX_FILE_BYTES = 8 * 1024 * 1024;
