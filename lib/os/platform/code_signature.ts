/**
 * Not yet run on macOS. Names and numbers are from Security's SecCode.h, CoreFoundation and XNU's
 * sys/codesign.h.
 */
import { cString } from "./c_string.ts";
import { errno } from "./errno.ts";
import { LIBC_PATH } from "./libc_path.ts";

const FRAMEWORKS = "/System/Library/Frameworks";
const kCFStringEncodingUTF8 = 0x08000100;
const kCFNumberSInt32Type = 3n;
const CS_OPS_TEAMID = 14;
const CS_MAX_TEAMID_LEN = 64;
const BLOB_HEADER_BYTES = 8;
/** ENOENT for a signature with no team, and EINVAL for no signature. */
const NO_TEAM = [2, 22];

/**
 * Whether the running process `pid` has a valid Apple-issued signature from this process's team.
 * A build with no team has nothing to compare, and passes. Only for a child that has not been
 * waited for, whose pid cannot have been reused.
 */
export function isSignedLikeUs(pid: number): boolean {
  // A bundle's team would be that of Deno's makers, and its launcher starts out as Apple's /bin/sh.
  const team = Deno.build.standalone ? ownTeam() : null;
  return team === null || isSignedBy(pid, team);
}

/** From the kernel. Security would read the executable, which an upgrade may have removed. */
function ownTeam(): string | null {
  const libc = Deno.dlopen(LIBC_PATH, {
    csops: { parameters: ["i32", "u32", "buffer", "usize"], result: "i32" },
  });
  try {
    const blob = new Uint8Array(BLOB_HEADER_BYTES + CS_MAX_TEAMID_LEN);
    if (libc.symbols.csops(Deno.pid, CS_OPS_TEAMID, blob, BigInt(blob.length)) !== 0) {
      if (NO_TEAM.includes(errno[0])) return null;
      throw new Error(`csops failed with errno ${errno[0]}`);
    }
    const name = blob.subarray(BLOB_HEADER_BYTES);
    return new TextDecoder().decode(name.subarray(0, name.indexOf(0)));
  } finally {
    libc.close();
  }
}

function isSignedBy(pid: number, team: string): boolean {
  const securityLibrary = Deno.dlopen(`${FRAMEWORKS}/Security.framework/Security`, {
    SecCodeCopyGuestWithAttributes: {
      parameters: ["pointer", "pointer", "u32", "buffer"],
      result: "i32",
    },
    SecRequirementCreateWithString: { parameters: ["pointer", "u32", "buffer"], result: "i32" },
    SecCodeCheckValidity: { parameters: ["pointer", "u32", "pointer"], result: "i32" },
    kSecGuestAttributePid: { type: "pointer" },
  });
  const coreLibrary = Deno.dlopen(`${FRAMEWORKS}/CoreFoundation.framework/CoreFoundation`, {
    CFDictionaryCreate: {
      parameters: ["pointer", "buffer", "buffer", "isize", "pointer", "pointer"],
      result: "pointer",
    },
    CFNumberCreate: { parameters: ["pointer", "isize", "buffer"], result: "pointer" },
    CFStringCreateWithCString: { parameters: ["pointer", "buffer", "u32"], result: "pointer" },
    CFRelease: { parameters: ["pointer"], result: "void" },
    kCFTypeDictionaryKeyCallBacks: { type: "pointer" },
    kCFTypeDictionaryValueCallBacks: { type: "pointer" },
  });
  const security = securityLibrary.symbols;
  const core = coreLibrary.symbols;

  const owned: Deno.PointerObject[] = [];
  const own = (object: Deno.PointerValue) => (object && owned.push(object), object);
  /** Calls a function that hands an object back through its last argument. */
  const copy = (call: (out: BigUint64Array<ArrayBuffer>) => number) => {
    const out = new BigUint64Array(1);
    return call(out) === 0 ? own(Deno.UnsafePointer.create(out[0])) : null;
  };
  const constant = (symbol: Deno.PointerValue) => new Deno.UnsafePointerView(symbol!).getPointer();
  const arrayOf = (object: Deno.PointerValue) =>
    BigUint64Array.of(Deno.UnsafePointer.value(object));

  try {
    const rule = `anchor apple generic and certificate leaf[subject.OU] = "${team}"`;
    const text = own(
      core.CFStringCreateWithCString(null, cString(rule), kCFStringEncodingUTF8),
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
