// A component whose code is downloaded when it is first shown.
import { signal } from "@preact/signals";
import type { ComponentType, JSX } from "preact";
import { useEffect } from "preact/hooks";

export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const loaded = signal<ComponentType<Props> | undefined>(undefined);
  const hasFailed = signal(false);
  const start = async (): Promise<void> => {
    hasFailed.value = false;
    try {
      loaded.value = await load();
    } catch {
      hasFailed.value = true;
    }
  };
  return function OnDemand(props: Props): JSX.Element | null {
    const Loaded = loaded.value;
    useEffect(() => {
      if (!Loaded) start();
    }, []);
    if (Loaded) return <Loaded {...props} />;
    // A browser remembers a failed import until the page is loaded again.
    return hasFailed.value ? (
      <div class="panel" role="alert">
        <p>This part of the page could not be downloaded.</p>
        <button type="button" onClick={() => location.reload()}>
          Reload
        </button>
      </div>
    ) : null;
  };
}
