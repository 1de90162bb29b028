import { FileDown } from "lucide-react";
import { useState } from "react";
import { useAction } from "../../api/hooks";
import { usePlanFiles } from "../../api/plan";
import { useStatus } from "../../api/project";
import { Button } from "../../components/Button";
import { Select } from "../../components/fields";
import { Page } from "../../components/layout";
import { Tabs } from "../../components/Tabs";
import { ProblemsButton } from "../../plan/Problems";
import { SaveState, UndoButtons } from "../../plan/SaveState";
import { forgetSteps } from "../../plan/saving";
import { useActions } from "../../shell/actions";
import { deferred } from "../../shell/deferred";
import { showView, useNavigation } from "../../shell/navigation";
import { Document } from "./Document";
import { Export } from "./Export";
import { History } from "./History";
import "./Prd.css";

const RawJson = deferred(async () => (await import("./RawJson")).RawJson);

const tabs = [
  { value: "document", label: "Document", Tab: Document },
  { value: "json", label: "JSON", Tab: RawJson },
  { value: "history", label: "History", Tab: History },
] as const;

export function Prd() {
  const focus = useNavigation((state) => state.focus);
  const { value, Tab } = tabs.find((tab) => tab.value === focus) ?? tabs[0];
  const [exporting, setExporting] = useState(false);
  const written = !!useStatus().data?.plan;
  useActions([{ title: "Export to Markdown", icon: FileDown, run: () => setExporting(true) }]);
  return (
    <Page
      title="PRD"
      tabs={<Tabs label="PRD" tabs={tabs} value={value} onChange={(tab) => showView("prd", tab)} />}
      actions={
        <>
          <SaveState />
          <UndoButtons />
          <ProblemsButton />
          <PlanChoice />
          <Button icon={FileDown} disabled={!written} onClick={() => setExporting(true)}>
            Export
          </Button>
        </>
      }
    >
      <Tab />
      {exporting && <Export onClose={() => setExporting(false)} />}
    </Page>
  );
}

/** Only for a project that holds several plans. */
function PlanChoice() {
  const files = usePlanFiles().data;
  const choose = useAction("use_plan", { onSuccess: forgetSteps });
  const paths = [...new Set(files ? [files.current, ...files.found] : [])];
  if (!files || paths.length < 2) return null;
  return (
    <Select
      aria-label="Plan file"
      value={files.current}
      options={paths.map((path) => ({ value: path, label: path }))}
      onChange={(path) => choose.mutate({ path })}
    />
  );
}
