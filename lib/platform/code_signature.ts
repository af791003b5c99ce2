/** Not yet run on macOS. Names and numbers are from Security's SecCode.h and CoreFoundation. */

const FRAMEWORKS = "/System/Library/Frameworks";
const kSecCSSigningInformation = 1 << 1;
const kCFStringEncodingUTF8 = 0x08000100;
const kCFNumberSInt32Type = 3n;
const errSecCSUnsigned = -67062;

/**
 * Whether the running process `pid` has a valid Apple-issued signature from this process's team.
 * A build with no team has nothing to compare, and passes. Only for a child that has not been
 * waited for, whose pid cannot have been reused.
 */
export function isSignedLikeUs(pid: number): boolean {
  const securityLibrary = Deno.dlopen(`${FRAMEWORKS}/Security.framework/Security`, {
    SecCodeCopySelf: { parameters: ["u32", "buffer"], result: "i32" },
    SecCodeCopySigningInformation: { parameters: ["pointer", "u32", "buffer"], result: "i32" },
    SecCodeCopyGuestWithAttributes: {
      parameters: ["pointer", "pointer", "u32", "buffer"],
      result: "i32",
    },
    SecRequirementCreateWithString: { parameters: ["pointer", "u32", "buffer"], result: "i32" },
    SecCodeCheckValidity: { parameters: ["pointer", "u32", "pointer"], result: "i32" },
    kSecCodeInfoTeamIdentifier: { type: "pointer" },
    kSecGuestAttributePid: { type: "pointer" },
  });
  const coreLibrary = Deno.dlopen(`${FRAMEWORKS}/CoreFoundation.framework/CoreFoundation`, {
    CFDictionaryGetValue: { parameters: ["pointer", "pointer"], result: "pointer" },
    CFDictionaryCreate: {
      parameters: ["pointer", "buffer", "buffer", "isize", "pointer", "pointer"],
      result: "pointer",
    },
    CFNumberCreate: { parameters: ["pointer", "isize", "buffer"], result: "pointer" },
    CFStringCreateWithCString: { parameters: ["pointer", "buffer", "u32"], result: "pointer" },
    CFStringGetCString: { parameters: ["pointer", "buffer", "isize", "u32"], result: "bool" },
    CFRelease: { parameters: ["pointer"], result: "void" },
    kCFTypeDictionaryKeyCallBacks: { type: "pointer" },
    kCFTypeDictionaryValueCallBacks: { type: "pointer" },
  });
  const security = securityLibrary.symbols;
  const core = coreLibrary.symbols;

  const owned: Deno.PointerObject[] = [];
  const own = (object: Deno.PointerValue) => (object && owned.push(object), object);
  let status = 0;
  /** Calls a function that hands an object back through its last argument. */
  const copy = (call: (out: BigUint64Array<ArrayBuffer>) => number) => {
    const out = new BigUint64Array(1);
    status = call(out);
    return status === 0 ? own(Deno.UnsafePointer.create(out[0])) : null;
  };
  const constant = (symbol: Deno.PointerValue) => new Deno.UnsafePointerView(symbol!).getPointer();
  const arrayOf = (object: Deno.PointerValue) =>
    BigUint64Array.of(Deno.UnsafePointer.value(object));

  try {
    const self = copy((out) => security.SecCodeCopySelf(0, out));
    const info = self &&
      copy((out) => security.SecCodeCopySigningInformation(self, kSecCSSigningInformation, out));
    if (!info) return status === errSecCSUnsigned;
    const team = core.CFDictionaryGetValue(info, constant(security.kSecCodeInfoTeamIdentifier));
    if (!team) return true;
    const name = new Uint8Array(64);
    if (!core.CFStringGetCString(team, name, 64n, kCFStringEncodingUTF8)) return false;
    const teamId = new TextDecoder().decode(name.subarray(0, name.indexOf(0)));

    const rule = `anchor apple generic and certificate leaf[subject.OU] = "${teamId}"\0`;
    const text = own(
      core.CFStringCreateWithCString(null, new TextEncoder().encode(rule), kCFStringEncodingUTF8),
    );
    const requirement = copy((out) => security.SecRequirementCreateWithString(text, 0, out));
    const attributes = own(core.CFDictionaryCreate(
      null,
      arrayOf(constant(security.kSecGuestAttributePid)),
      arrayOf(own(core.CFNumberCreate(null, kCFNumberSInt32Type, Int32Array.of(pid)))),
      1n,
      core.kCFTypeDictionaryKeyCallBacks,
      core.kCFTypeDictionaryValueCallBacks,
    ));
    const guest = copy((out) => security.SecCodeCopyGuestWithAttributes(null, attributes, 0, out));
    return Boolean(requirement && guest) &&
      security.SecCodeCheckValidity(guest, 0, requirement) === 0;
  } finally {
    for (const object of owned) core.CFRelease(object);
    securityLibrary.close();
    coreLibrary.close();
  }
}
