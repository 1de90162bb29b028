// What `ballast doctor` found. A button opens the preview of the mending, where Ballast can do it.

import { CircleCheck, CircleX, TriangleAlert } from "lucide-react";
import { type ComponentType, useState } from "react";
import type { FindingStatus, Mend, SetupFinding } from "../../api/bindings";
import { type Look, LookIcon } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Card, Line, Section } from "../../components/layout";
import { Sentence } from "../../components/text";
import { ConvertDialog } from "./ConvertDialog";
import { InitDialog } from "./Init";
import { RepairDialog } from "./RepairDialog";

const looks: Record<FindingStatus, Look> = {
  ok: { label: "Fine", icon: CircleCheck, tone: "good" },
  warn: { label: "Warning", icon: TriangleAlert, tone: "warn" },
  fail: { label: "Problem", icon: CircleX, tone: "bad" },
};

const mends: Record<Mend, { label: string; Preview: ComponentType<{ onClose: () => void }> }> = {
  init: { label: "Mend…", Preview: InitDialog },
  fix_hooks: { label: "Repair…", Preview: (props) => <InitDialog repair {...props} /> },
  repair: { label: "Repair store…", Preview: RepairDialog },
  convert: { label: "Convert…", Preview: ConvertDialog },
};

export function Findings({ title, findings }: { title: string; findings: SetupFinding[] }) {
  const [open, setOpen] = useState<Mend>();
  const Preview = open && mends[open].Preview;
  return (
    <>
      {findings.length > 0 && (
        <Section title={title} note={findings.length}>
          <Card>
            {findings.map(({ name, status, message, fix, mend }) => (
              <Line key={name + message} data-tall>
                <LookIcon look={looks[status]} />
                <div className="grow prose">
                  <p className={fix ? undefined : "soft"}>
                    <Sentence text={message} />
                  </p>
                  {fix && (
                    <p className="faint">
                      <Sentence text={fix} />
                    </p>
                  )}
                </div>
                {mend && <Button onClick={() => setOpen(mend)}>{mends[mend].label}</Button>}
              </Line>
            ))}
          </Card>
        </Section>
      )}
      {Preview && <Preview onClose={() => setOpen(undefined)} />}
    </>
  );
}
