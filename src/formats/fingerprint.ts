/**
 * A cheap digest, for the bridge, where loading the crypto module would cost more than a hook's
 * run. Line ends do not count.
 */
export function fingerprint(text: string): string {
  let hash = 0;
  for (const character of text.replaceAll("\r\n", "\n"))
    hash = (Math.imul(hash, 31) + (character.codePointAt(0) ?? 0)) | 0;
  return (hash >>> 0).toString(16);
}
