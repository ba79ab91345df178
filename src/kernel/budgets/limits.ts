export const budgetLimits = {
  budgetsPerOwner: 100,
  wholeDigits: 30,
  decimalPlaces: 60,
  defaultReservationSeconds: 3600,
  quotaAmount: 1e15,
  quotaWindowSeconds: 366 * 86_400,
} as const;
