/** Runs `call`. A fault in it is reported as uncaught, and does not stop the terminal's reading. */
export function reportFaults<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    reportError(error);
  }
}
