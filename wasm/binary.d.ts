// The build writes the module itself.
export const base64: string;
