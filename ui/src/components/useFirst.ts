import { useState } from "react";

/**
 * What led a live list when it was first read afresh. A view shows that by default, so that what
 * the lead is reading stays put while newer items arrive.
 */
export function useFirst(leading: string | undefined, reading: boolean) {
  const [first, setFirst] = useState<string>();
  if (first === undefined && leading !== undefined && !reading) setFirst(leading);
  return first ?? leading;
}
