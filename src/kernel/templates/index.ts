import { type Feature, presenter } from "../commit/feature.js";
import { migrateWorkflow } from "./migrate.js";
import { Migration, Move } from "./records.js";

export const templatesFeature: Feature = {
  kinds: [Migration, Move],
  operations: [migrateWorkflow],
  presenters: [
    presenter(Migration, ({ key, meta }, { access }) => ({
      template: access.workflow.template,
      from: meta?.from,
      templateVersion: Number(key),
    })),
  ],
};
