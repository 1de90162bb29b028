/** Whether some texts hold, between them, every word that was typed. */
export function matcher(typed: string) {
  const words = typed.toLowerCase().split(/\s+/);
  return (...texts: (string | null | undefined)[]) => {
    const all = texts.join(" ").toLowerCase();
    return words.every((word) => all.includes(word));
  };
}
