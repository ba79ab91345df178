import { Webhook } from "standardwebhooks";

export function wakeWorker({ secret, board, handler }) {
  return async (request) => {
    let event;
    try {
      event = new Webhook(secret).verify(await request.text(), Object.fromEntries(request.headers));
    } catch {
      return new Response(null, { status: 401 });
    }
    await board.work(handler, { workflow: event.data.workflow, untilIdle: true });
    return new Response(null, { status: 204 });
  };
}
