import assert from "node:assert/strict";

Deno.test("after the import, the process cannot dump core or allow it again", async () => {
  const code = `import ${JSON.stringify(import.meta.resolve("./no_core_dump.ts"))};
    await new Deno.Command("/bin/sh", { args: ["-c", "ulimit -H -c"] }).spawn().status;`;
  const args = ["eval", "--no-config", code];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert.equal(new TextDecoder().decode(stdout), "0\n");
});
