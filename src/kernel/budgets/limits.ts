export const budgetLimits = {
  budgetsPerOwner: 100,
  wholeDigits: 30,
  decimalPlaces: 60,
  defaultReservationSeconds: 3600,
  quotaWindowSeconds: 366 * 86_400,
  quotaBlockSeconds: 31 * 86_400,
} as const;
