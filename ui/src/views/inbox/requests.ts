import {
  FileDiff,
  FileLock,
  Goal,
  OctagonPause,
  Settings2,
  SquareTerminal,
  Undo2,
  UserCheck,
} from "lucide-react";
import type { ProjectRequest, RequestSubject } from "../../api/bindings";
import type { Look } from "../../components/Badge";
import { count } from "../../components/format";

type RequestLook = Look & { approve: string; reject: string };

const change = {
  tone: "warn",
  approve: "Accept the change",
  reject: "Put it back",
  meaning: "Until you accept it, the old version stays in force.",
} as const;

/** Each subject of a request, with its two answers and what they do. */
const looks: Record<RequestSubject["kind"], RequestLook> = {
  blocked: {
    label: "Blocked task",
    icon: OctagonPause,
    tone: "bad",
    approve: "Approve and retry",
    reject: "Keep blocked",
    meaning: "Approving gives it fresh attempts, with your note as guidance.",
  },
  signoff: {
    label: "Sign-off",
    icon: UserCheck,
    tone: "accent",
    approve: "Sign off",
    reject: "Send back",
    meaning: "Signing off accepts the work by hand. Sending it back reopens it.",
  },
  goalpost: { label: "Moved goalpost", icon: Goal, ...change },
  settings: { label: "Changed settings", icon: Settings2, ...change },
  command: {
    label: "Risky command",
    icon: SquareTerminal,
    tone: "warn",
    approve: "Allow once",
    reject: "Refuse",
    meaning: "It has not run. Always allow adds it to the config.",
  },
  path: {
    label: "Protected file",
    icon: FileLock,
    tone: "warn",
    approve: "Allow",
    reject: "Refuse",
    meaning: "Allow lasts for this conversation. Always allow changes the config.",
  },
  slipped: {
    label: "Unapproved change",
    icon: FileDiff,
    tone: "warn",
    approve: "Keep the change",
    reject: "Revert",
    meaning: "A revert is saved first, so you can undo it in Backups.",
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

export const requestLook = ({ subject }: ProjectRequest) => looks[subject.kind];

/** What the request is about, in a few words. */
export function requestTitle({ subject }: ProjectRequest) {
  const one = (titles: string[], noun: string) =>
    titles.length === 1 ? titles.join() : count(titles.length, noun);
  switch (subject.kind) {
    case "blocked":
    case "rollback":
      return subject.task.title;
    case "signoff":
      return one(
        subject.tasks.map(({ title }) => title),
        "task",
      );
    case "goalpost":
      return one(
        subject.changes.map(({ title }) => title),
        "change",
      );
    case "settings":
      return one(
        subject.fields.map(({ field }) => field),
        "setting",
      );
    case "command":
      return subject.command;
    case "path":
    case "slipped":
      return one(subject.paths, "file");
  }
}

/** A reason is written for a terminal. This leaves out what the title and the evidence show. */
export function requestReason({ subject, reason }: ProjectRequest) {
  if (subject.kind === "command") return subject.harm;
  const spelledOut = subject.kind === "goalpost" || subject.kind === "settings";
  return spelledOut ? reason.replace(/\n.*/s, "") : reason;
}

/** Ids are counted per project. */
export const requestKey = ({ root, id }: ProjectRequest) => `${id} ${root}`;
