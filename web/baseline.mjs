// The oldest browsers that the page supports: those of January 2024.
export const OLDEST_BROWSERS = { chrome: 120, firefox: 121, safari: 17.2 };
