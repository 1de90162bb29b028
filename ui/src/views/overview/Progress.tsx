import type { ProjectStatus } from "../../api/bindings";
import { count } from "../../components/format";
import { TallyMeter, tallyParts } from "../../components/Tally";

export function Progress({ status: { name, tally } }: { status: ProjectStatus }) {
  return (
    <section className="progress" aria-label="Progress">
      <h2 className="truncate">{name}</h2>
      <p className="soft">
        {tally.total === 0
          ? "No tasks yet"
          : `${tally.proven} of ${count(tally.total, "task")} proven`}
      </p>
      <TallyMeter tally={tally} />
      <ul className="row wrap">
        {tallyParts
          .filter(({ key }) => tally[key] > 0 || key === "proven" || key === "claimed")
          .map(({ key, label, fill }) => (
            <li key={key} className="row">
              <i style={{ background: `var(${fill})` }} />
              <strong>{tally[key]}</strong> <span className="soft">{label}</span>
            </li>
          ))}
      </ul>
    </section>
  );
}
