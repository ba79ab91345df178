export const messageLimits = {
  selectorsPerMessage: 256,
  typeBytes: 128,
  acknowledgementsShown: 1000,
} as const;
