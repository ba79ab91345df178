export { dropExpiredMemories, forgetPromotedFrom } from "./forget.js";
