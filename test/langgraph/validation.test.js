import { deltaChannelHistoryTests, validate } from "@langchain/langgraph-checkpoint-validation";
import * as vitest from "vitest";
import { StateboardSaver } from "../../src/langgraph/index.js";
import { useBoard } from "../support/server.js";
import { connect } from "./support.js";

// The suite expects `vitest --globals`.
for (const name of ["describe", "it", "expect", "beforeAll", "afterAll", "beforeEach", "afterEach"])
  vitest.vi.stubGlobal(name, vitest[name]);

const board = useBoard({ clock: undefined });
let savers = 0;
const initializer = {
  checkpointerName: "stateboard",
  createCheckpointer: async () =>
    new StateboardSaver({ ...(await connect(board)), name: `suite-${++savers}` }),
};

validate(initializer);
deltaChannelHistoryTests(initializer);
