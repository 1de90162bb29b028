import { FileLock, Goal, OctagonPause, SquareTerminal, Undo2, UserCheck } from "lucide-react";
import type { ProjectRequest, RequestKind } from "../../api/bindings";
import type { Look } from "../../components/Badge";

/** Each kind of request, with its two answers and what they do. */
export const requestLooks: Record<RequestKind, Look & { approve: string; reject: string }> = {
  blocked: {
    label: "Blocked task",
    icon: OctagonPause,
    tone: "bad",
    approve: "Approve and retry",
    reject: "Keep blocked",
    meaning: "Approving gives the task fresh attempts, with your note as guidance.",
  },
  signoff: {
    label: "Sign-off",
    icon: UserCheck,
    tone: "accent",
    approve: "Sign off",
    reject: "Send back",
    meaning: "Signing off accepts the work by hand. Sending it back reopens it.",
  },
  goalpost: {
    label: "Moved goalpost",
    icon: Goal,
    tone: "warn",
    approve: "Accept the change",
    reject: "Put it back",
    meaning: "Until you accept it, the old version stays in force.",
  },
  command: {
    label: "Risky command",
    icon: SquareTerminal,
    tone: "warn",
    approve: "Allow once",
    reject: "Refuse",
    meaning: "Allowing lets the agent run exactly this command, once.",
  },
  path: {
    label: "Protected file",
    icon: FileLock,
    tone: "warn",
    approve: "Allow",
    reject: "Refuse",
    meaning: "Allowing lasts for this conversation.",
  },
  rollback: {
    label: "Rollback",
    icon: Undo2,
    tone: "warn",
    approve: "Roll back",
    reject: "Keep the files",
    meaning: "A rollback is saved first, so you can undo it in Backups.",
  },
};

/** Ids are counted per project. */
export const requestKey = ({ root, id }: ProjectRequest) => `${id} ${root}`;
