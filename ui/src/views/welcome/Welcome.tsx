import { FilePlus, FlaskConical, FolderOpen, type LucideIcon } from "lucide-react";
import icon from "../../../../icons/icon.svg";
import { useJob } from "../../api/jobs";
import { useProjects } from "../../api/project";
import { Badge } from "../../components/Badge";
import { count } from "../../components/format";
import { JobProgress } from "../../components/JobProgress";
import { Card, Item, Section } from "../../components/layout";
import { chooseProject, openProject } from "../../shell/connect";
import { ProjectMark } from "../../shell/ProjectSwitcher";
import { startNewPlan } from "./NewPlan";
import "./Welcome.css";

export function Welcome() {
  const sample = useJob("make_sample", { onSuccess: openProject });
  return (
    <main className="welcome">
      <div>
        <header>
          <img src={icon} alt="" />
          <h1>Welcome to Ballast</h1>
          <p className="soft">
            See what your agents have really done, what needs you now, and the way back when
            something goes wrong.
          </p>
        </header>
        <div className="welcome-choices">
          <Choice icon={FolderOpen} title="Open a folder" onClick={chooseProject}>
            Any project, with or without a prd.json. Opening it runs nothing.
          </Choice>
          <Choice icon={FilePlus} title="Start a new plan" onClick={startNewPlan}>
            Go from an idea to features and tasks that an agent can prove.
          </Choice>
          <Choice icon={FlaskConical} title="Try a sample" onClick={() => sample.start()}>
            A small project with a week of history, made in your home folder.
          </Choice>
        </div>
        <JobProgress job={sample} label="Making the sample" />
        <KnownProjects />
      </div>
    </main>
  );
}

type ChoiceProps = { icon: LucideIcon; title: string; onClick: () => void; children: string };

function Choice({ icon: Icon, title, onClick, children }: ChoiceProps) {
  return (
    <button type="button" onClick={onClick}>
      <Icon />
      <strong>{title}</strong>
      <span className="faint">{children}</span>
    </button>
  );
}

function KnownProjects() {
  const projects = useProjects().data;
  if (!projects?.length) return null;
  return (
    <Section title="Your projects">
      <Card>
        {projects.map(({ root, name, folder, requests, present }) => (
          <Item key={root} onClick={() => openProject(root)}>
            <ProjectMark name={name} />
            <span className="grow truncate">
              <strong>{name}</strong> <span className="meta">{folder}</span>
            </span>
            {!present && <Badge tone="warn">Folder is gone</Badge>}
            {requests > 0 && <Badge tone="accent">{count(requests, "request")}</Badge>}
          </Item>
        ))}
      </Card>
    </Section>
  );
}
