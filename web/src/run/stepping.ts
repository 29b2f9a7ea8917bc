// The stepper of this tab.
import { computed } from "@preact/signals";
import { session } from "./session";
import { Stepper } from "./stepper";

export const stepper = new Stepper(session);
export const { isStepping } = stepper;
export const steppedSide = computed(() => stepper.program.value?.side);
