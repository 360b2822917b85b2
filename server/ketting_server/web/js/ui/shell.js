/** A command that a POSIX shell reads as exactly these words. */
export function shellCommand(...words) {
  const quote = (word) =>
    /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words.map(quote).join(" ");
}
