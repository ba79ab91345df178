import type { Feature } from "../commit/feature.js";
import { Artifact, ArtifactVersion } from "./records.js";

export const artifactsFeature: Feature = { kinds: [Artifact, ArtifactVersion] };
