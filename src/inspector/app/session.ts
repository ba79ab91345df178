import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Schemas, Stateboard } from "../../client/index.js";
import type { Transport } from "../../client/transport.js";

export interface Session {
  readonly api: Stateboard;
  /** As the viewer, without an agent. */
  readonly connectAs: (agent?: string) => Transport;
  readonly identity: Schemas["Identity"];
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("This needs a signed-in viewer");
  return session;
}

/** Only decides what to offer; the server checks. */
export function canActAs({ admin, actAs }: Schemas["Identity"], agent: string): boolean {
  return (
    admin || actAs.some((name) => (name.endsWith("*") ? agent.startsWith(name.slice(0, -1)) : agent === name))
  );
}
