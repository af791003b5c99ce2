import type { Git } from "../../lib/core/git/git.ts";

/** Twenty files to a folder. */
export const pathOf = (file: number) =>
  `part-${Math.floor(file / 1000)}/folder-${Math.floor(file / 20)}/${file}.ts`;

/** Gives an empty repository a `main` with that many small files, and checks out none. */
export async function importFiles(git: Git, count: number): Promise<void> {
  const entries = Array.from({ length: count }, (_, file) => {
    const text = `export const value = ${file};\n`.repeat(20);
    return `M 100644 inline ${pathOf(file)}\ndata ${text.length}\n${text}`;
  });
  const commit = "commit refs/heads/main\ncommitter B <b@example.invalid> 0 +0000\ndata 0\n";
  await git.text(["fast-import", "--quiet"], {
    timeoutMs: 600_000,
    input: commit + entries.join(""),
  });
}
