import "./Meter.css";

/** `fill` is a colour token, such as `--fill-proven`. */
export type Share = { amount: number; fill: string };

/** A bar in which each share takes its part of `total`. */
export function Meter({ label, total, shares }: { label: string; total: number; shares: Share[] }) {
  return (
    <span className="meter" role="img" aria-label={label} title={label}>
      {shares.map(
        ({ amount, fill }) =>
          amount > 0 && (
            <span
              key={fill}
              style={{ width: `${(100 * amount) / total}%`, background: `var(${fill})` }}
            />
          ),
      )}
    </span>
  );
}
