export { type SaverOptions, StateboardSaver } from "./saver.js";
export { StateboardStore, type StoreOptions } from "./store.js";
