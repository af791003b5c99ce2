// A compiled executable runs this before its main module. Given DENO_INTERNAL_CHILD_ENTRYPOINT and
// NODE_CHANNEL_FD, Deno would take any file on disk for that module, under Pond's signature.
if (Deno.mainModule !== import.meta.resolve("./main.js")) {
  console.error("Pond runs only its own code. Unset DENO_INTERNAL_CHILD_ENTRYPOINT.");
  Deno.exit(1);
}
