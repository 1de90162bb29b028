import { RefreshCw } from "lucide-react";
import type { FindingStatus } from "../../api/bindings";
import { Button } from "../../components/Button";
import { count } from "../../components/format";
import { Sheet } from "../../components/layout";
import { Failed } from "../../components/states";
import { useDoctor } from "./doctor";
import { Findings } from "./Findings";
import { Heading } from "./Heading";
import { Management } from "./Management";
import { useConfig } from "./Settings";

function verdict(problems: number, warnings: number) {
  if (problems > 0) return `${count(problems, "problem")} to mend`;
  return warnings > 0 ? `Wired, with ${count(warnings, "warning")}` : "Everything works";
}

/** The doctor reads the whole store, so the view does not wait for it. */
export function Wiring() {
  const doctor = useDoctor();
  const configured = useConfig().data?.hosts;
  if (doctor.isError) return <Failed error={doctor.error} retry={doctor.refetch} />;
  const { checks, hosts = configured } = doctor.data ?? {};
  const those = (status: FindingStatus) => checks?.filter((check) => check.status === status) ?? [];
  return (
    <Sheet>
      <Heading
        title={checks ? verdict(those("fail").length, those("warn").length) : "Checking…"}
        action={
          <Button icon={RefreshCw} busy={doctor.isFetching} onClick={() => doctor.refetch()}>
            Check again
          </Button>
        }
      >
        A host drops a broken hook or skill without a word, so Ballast checks them all.
      </Heading>
      <Findings title="Needs attention" findings={[...those("fail"), ...those("warn")]} />
      {hosts && <Management hosts={hosts} />}
      <Findings title="In order" findings={those("ok")} />
    </Sheet>
  );
}
