import type { Moscow } from "../api/bindings";
import { useStatus } from "../api/project";
import { Select } from "../components/fields";
import { moscowLabel, priorities } from "../components/moscow";

type Props<T> = { id?: string; "aria-label"?: string; value: T; onChange: (value: T) => void };

export function PrioritySelect({ value, onChange, ...rest }: Props<Moscow | null>) {
  return (
    <Select<Moscow | "">
      value={value ?? ""}
      options={priorities.map((one) => ({ value: one ?? "", label: moscowLabel(one) }))}
      onChange={(chosen) => onChange(chosen || null)}
      {...rest}
    />
  );
}

/** `none` names the empty value. */
export function FeatureSelect({ none = "No feature", ...rest }: Props<string> & { none?: string }) {
  const features = useStatus().data?.features ?? [];
  const options = [
    { value: "", label: none },
    ...features.map(({ id, title }) => ({ value: id, label: title })),
  ];
  if (!options.some(({ value }) => value === rest.value))
    options.push({ value: rest.value, label: `${rest.value} (not in the plan)` });
  return <Select options={options} {...rest} />;
}
