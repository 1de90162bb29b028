import * as Radix from "@radix-ui/react-tabs";
import "./Tabs.css";

type Props<T> = {
  label: string;
  value: T;
  tabs: readonly { value: T; label: string; count?: number }[];
  onChange: (value: T) => void;
};

/** The strip alone: the caller shows what belongs to `value`. */
export function Tabs<T extends string>({ label, value, tabs, onChange }: Props<T>) {
  return (
    <Radix.Root value={value} onValueChange={(next) => onChange(next as T)}>
      <Radix.List className="tabs" aria-label={label}>
        {tabs.map((tab) => (
          <Radix.Trigger key={tab.value} value={tab.value} aria-controls={undefined}>
            {tab.label}
            {tab.count ? <span className="meta">{tab.count}</span> : null}
          </Radix.Trigger>
        ))}
      </Radix.List>
    </Radix.Root>
  );
}
