export { type Server, type ServerOptions, createServer } from "./server.js";
export { StartupError } from "./store/database/index.js";
