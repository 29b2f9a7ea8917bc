// The stepper of this tab.
import { session } from "./session";
import { Stepper } from "./stepper";

export const stepper = new Stepper(session);
export const { isStepping } = stepper;
