/** What scripts/lib/apple.sh has fetched. */
export const FACTS = Deno.env.get("POND_APPLE_FACTS");

const SKIPPED = "skipped: `CI=true scripts/test tests/darwin` fetches Apple's definitions";

/** A test that needs them. CI never skips it. */
export function factsTest(name, fn) {
  const ignore = !FACTS && Deno.env.get("CI") !== "true";
  Deno.test({ name: ignore ? `${name} (${SKIPPED})` : name, ignore, fn });
}

/** How a value of one of Deno's FFI types is passed, as the readers of headers and crates spell it. */
export function shapeOf(type) {
  if (type.struct) return `{${type.struct.map(shapeOf)}}`;
  if (type === "buffer" || type === "function") return "pointer";
  return type.replace("bool", "i8").replace("size", "64").replace(/^u/, "i");
}
