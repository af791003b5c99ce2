const MIB = 1024 * 1024;

export const MAX_BUNDLE_FILES = 2000;
export const MAX_BUNDLE_BYTES = 50 * MIB;
export const MAX_BUNDLE_DEPTH = 16;
export const MAX_MANIFEST_BYTES = MIB;
export const MAX_FRONT_MATTER_LENGTH = 64 * 1024;
export const MAX_NAME_LENGTH = 64;
export const MAX_SUMMARY_LENGTH = 1024;

/** For a folder or repository that is searched for skills. */
export const MAX_SOURCE_DEPTH = 6;
export const MAX_SOURCE_FOLDERS = 50_000;
export const MAX_SOURCE_FILES = 50_000;
export const MAX_SOURCE_BYTES = 200 * MIB;
export const MAX_SOURCE_SKILLS = 5000;

export const MAX_SERVERS = 8;
export const MAX_SERVER_TOOLS = 100;

export const MAX_OUTPUT_ENTRIES = 5000;
export const MAX_OUTPUT_FILE_BYTES = 256 * MIB;
