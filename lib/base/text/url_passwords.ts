/** A port with a path, as in `http://host:3000/@scope`, is no password. */
const PASSWORD = /:\/\/[^\s/:[]*:(?!\d+[/?#])([^\s/]+|[^\s@]+)@/g;

/** The password of each address in the text, unless it is starred out. */
export function passwordsIn(text: string): string[] {
  return [...text.matchAll(PASSWORD)].map(([, password]) => password)
    .filter((password) => !/^\*+$/.test(password));
}
