import { cache, query } from "../../api/hooks";

export const useDoctor = query("doctor", ["setup"], { volatile: true });

/** What was found before or during `init` must not show for a moment after it. */
export const forgetDiagnosis = () => cache.resetQueries({ queryKey: useDoctor.options().queryKey });
