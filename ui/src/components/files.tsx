import { SquareDot, SquareMinus, SquarePlus } from "lucide-react";
import type { FileChangeKind } from "../api/bindings";
import type { Look } from "./Badge";

export const changeLooks: Record<FileChangeKind, Look> = {
  added: { label: "Added", icon: SquarePlus, tone: "good" },
  modified: { label: "Changed", icon: SquareDot, tone: "warn" },
  removed: { label: "Removed", icon: SquareMinus, tone: "bad" },
};

/** A file's name, with its folder after it in a fainter colour, so that the name is never cut off first. */
export function FilePath({ path }: { path: string }) {
  const cut = path.lastIndexOf("/");
  return (
    <span className="grow truncate" title={path}>
      {path.slice(cut + 1)} <span className="meta">{cut > 0 && path.slice(0, cut)}</span>
    </span>
  );
}
