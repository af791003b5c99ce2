import assert from "node:assert/strict";

Deno.test("after the import, the process cannot dump core or allow it again", async () => {
  const code = `import ${JSON.stringify(import.meta.resolve("./no_core_dump.ts"))};
    await new Deno.Command("/bin/sh", { args: ["-c", "ulimit -H -c"] }).spawn().status;`;
  const args = ["eval", "--no-config", code];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert.equal(new TextDecoder().decode(stdout), "0\n");
});

Deno.test({
  name: "the limit is the one at which Linux pipes no dump to a crash reporter",
  // A hard limit of 0 cannot be raised.
  ignore: Deno.build.os !== "linux" ||
    /core file size +0 +0 /.test(Deno.readTextFileSync("/proc/self/limits")),
}, async () => {
  const code = `import ${JSON.stringify(import.meta.resolve("./no_core_dump.ts"))};
    console.log(Deno.readTextFileSync("/proc/self/limits"));`;
  const args = ["eval", "--no-config", code];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert.match(new TextDecoder().decode(stdout), /core file size +1 +1 /);
});
